pre-push:
  commands:
    uelint:
      # With no file to pass, lefthook skips the push of a branch that is not checked out.
      files: echo @CONFIG@
      run: uelint hook pre-push {files}
      use_stdin: true
