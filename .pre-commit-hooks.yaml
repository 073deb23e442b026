# `always_run`, because a commit that only deletes a file can break another.
- id: uelint
  name: uelint
  description: Audit the change for silent Unreal Engine gameplay bugs. Builds uelint from source.
  entry: uelint hook files
  language: rust
  files: &unreal (?i)\.(h|hpp|inl|cpp|cc|cxx|ini|build\.cs|uproject|uplugin|uasset|umap)$
  always_run: true
  require_serial: true
  stages: [pre-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0

- id: uelint-system
  name: uelint
  description: Audit the change with the uelint that is on PATH.
  entry: uelint hook files
  language: system
  files: *unreal
  always_run: true
  require_serial: true
  stages: [pre-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0

- id: uelint-all
  name: uelint (whole project)
  description: Audit the whole project, less its baseline. Builds uelint from source.
  entry: uelint check --all
  language: rust
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0

- id: uelint-fix
  name: uelint (fix)
  description: Audit the change and apply its safe patches, without staging them. Builds uelint from source.
  entry: uelint hook files --fix
  language: rust
  files: *unreal
  always_run: true
  require_serial: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: 3.2.0
