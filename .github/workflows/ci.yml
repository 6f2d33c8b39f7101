name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  bindings:
    name: Generated crates and ABI diff
    runs-on: ubuntu-latest
    container: rust:1.95-bookworm
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - name: Summarise what changed in headers/
        env:
          BASE: ${{ github.event.pull_request.base.sha || github.event.before }}
        run: |
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
          # A first or forced push has no base.
          if git cat-file -e "$BASE^{commit}" 2>/dev/null; then
            .ci/abi-summary "$BASE" >> "$GITHUB_STEP_SUMMARY"
          fi
      - run: cargo xtask regen --check

  tests:
    name: Lints and tests
    runs-on: ubuntu-latest
    timeout-minutes: 45
    container:
      # The real libraries come through Debian's apt, and the simulated GPUs need namespaces.
      image: rust:1.95-bookworm
      options: --privileged
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: rustup component add clippy rustfmt
      - run: apt-get update
      - run: .ci/run
