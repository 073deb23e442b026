uelint hook pre-commit || exit
