pre-push:
  commands:
    uelint:
      run: uelint hook pre-push
      use_stdin: true
