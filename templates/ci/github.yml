# uelint-ci 1 @SEAL@
# Written by `uelint install ci github`. Audits each pull request and posts the findings as a review.
name: uelint

on:
  # Not pull_request_target. A fork gets a read-only token, and its findings become annotations.
  pull_request:
  # Only builds uelint: pull requests can share no cache but their target's.
  push:
    branches: [main, master]

permissions:
  contents: read
  pull-requests: write

concurrency:
  group: uelint-${{ github.ref }}
  cancel-in-progress: true

env:
  UELINT_FROM: '@FROM@'
  UELINT_REV: '@REV@'

jobs:
  uelint:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - name: Restore uelint
        id: cache
        uses: actions/cache/restore@v5
        with:
          path: ${{ runner.temp }}/uelint
          key: uelint-${{ runner.os }}-${{ runner.arch }}-${{ env.UELINT_REV }}

      # Outside the checkout, so that no file of the pull request configures the build.
      - name: Install uelint
        shell: bash
        env:
          CARGO_NET_GIT_FETCH_WITH_CLI: 'true'
        run: |
          cd "$RUNNER_TEMP"
          if [ ! -x uelint/bin/uelint ]; then
            cargo install --locked --git "$UELINT_FROM" --rev "$UELINT_REV" --root uelint --bin uelint uelint
          fi
          echo "$RUNNER_TEMP/uelint/bin" >> "$GITHUB_PATH"

      # Now, because a job that ends with findings saves nothing.
      - name: Save uelint
        if: steps.cache.outputs.cache-hit != 'true'
        uses: actions/cache/save@v5
        with:
          path: ${{ runner.temp }}/uelint
          key: ${{ steps.cache.outputs.cache-primary-key }}

      # The head itself: lines of the default merge commit are not the lines that reviewers see.
      - name: Check out the pull request
        if: github.event_name == 'pull_request'
        uses: actions/checkout@v6
        with:
          ref: ${{ github.event.pull_request.head.sha }}
          fetch-depth: 0
          persist-credentials: false

      - name: Review
        if: github.event_name == 'pull_request'
        shell: bash
        env:
          GITHUB_TOKEN: ${{ github.token }}
        run: uelint review github
