# Gates an engine with slipcheck. Copy this to .github/workflows/, add slipcheck as a git submodule named
# slipcheck, and edit the two places marked EDIT.
name: slipcheck

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  ENGINE: exec:node engine.mjs # EDIT: the command that starts your adapter
  BASELINE: slipcheck-baseline.toml
  CCACHE_DIR: /tmp/ccache
  CMAKE_CXX_COMPILER_LAUNCHER: ccache

jobs:
  check:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 30
    steps:
      - name: Install what the checkout and the cache need
        run: apt-get update && apt-get install -y --no-install-recommends ca-certificates ccache git

      - uses: actions/checkout@v4
        with:
          submodules: true

      - uses: actions/cache@v4
        with:
          path: /tmp/ccache
          key: slipcheck-${{ github.sha }}
          restore-keys: slipcheck-

      - name: Build the engine # EDIT: whatever yours needs
        run: apt-get install -y --no-install-recommends nodejs

      - name: Check the engine
        shell: bash
        run: |
          known=()
          if [[ -f $BASELINE ]]; then known=(--baseline "$BASELINE"); fi
          slipcheck/scripts/run check --engine "$ENGINE" "${known[@]}" --out slipcheck-report

      - name: Show the summary
        if: ${{ !cancelled() && hashFiles('slipcheck-report/summary.md') != '' }}
        run: cat slipcheck-report/summary.md >>"$GITHUB_STEP_SUMMARY"

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: slipcheck-report
          path: slipcheck-report
