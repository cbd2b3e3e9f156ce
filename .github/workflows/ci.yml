name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    # .ci/run installs Debian's packages. Ubuntu's chromium is only a snap.
    container: python:3.11-bookworm
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - name: Run every check
        env:
          # The real data is other people's, and is not in the repository. See docs/data.md.
          IMAGENET_WIKI_WITHOUT_DATA: "1"
        run: |
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
          .ci/run
