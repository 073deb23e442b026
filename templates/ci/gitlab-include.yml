include:
  - local: .gitlab/uelint.yml
