# uelint-ci 1 @SEAL@
# Written by `uelint install ci azure`. Audits each pull request, and needs no secret.
trigger: none

# Azure Repos ignores this: there, add the pipeline to the target branch's build validation policy.
pr:
  branches:
    include: ['*']

variables:
  UELINT_FROM: '@FROM@'
  UELINT_REV: '@REV@'

jobs:
  - job: uelint
    condition: eq(variables['Build.Reason'], 'PullRequest')
    timeoutInMinutes: '30'
    pool:
      vmImage: ubuntu-latest
    steps:
      - checkout: self
        fetchDepth: '0'
        persistCredentials: 'false'

      - task: Cache@2
        displayName: Restore uelint
        inputs:
          key: 'uelint | "$(Agent.OS)" | "$(UELINT_REV)"'
          path: $(Pipeline.Workspace)/uelint

      # Outside the checkout, so that no file of the pull request configures the build.
      - bash: |
          set -eu
          cd "$PIPELINE_WORKSPACE"
          cargo install --locked --git "$UELINT_FROM" --rev "$UELINT_REV" --root uelint --bin uelint uelint
        displayName: Install uelint
        env:
          CARGO_NET_GIT_FETCH_WITH_CLI: 'true'

      - bash: |
          set -eu
          audit() {
            "$PIPELINE_WORKSPACE/uelint/bin/uelint" check \
              --base "origin/${SYSTEM_PULLREQUEST_TARGETBRANCH#refs/heads/}" \
              --head "$SYSTEM_PULLREQUEST_SOURCECOMMITID" "$@"
          }
          audit --format junit --output "$AGENT_TEMPDIRECTORY/uelint.xml" --fail-on never
          audit
        displayName: Audit the pull request
        # The log quotes source text, which must not act as a logging command.
        target:
          commands: restricted
          settableVariables: none

      - task: PublishTestResults@2
        displayName: Publish the findings
        condition: succeededOrFailed()
        inputs:
          testResultsFormat: JUnit
          testResultsFiles: $(Agent.TempDirectory)/uelint.xml
          testRunTitle: uelint
