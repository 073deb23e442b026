pre-commit:
  commands:
    uelint:
      run: uelint hook pre-commit
