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

      - uses: actions/checkout@v5
        with:
          submodules: true

      - uses: actions/cache/restore@v5
        id: cache
        with:
          path: /tmp/ccache
          key: slipcheck-${{ github.sha }}
          restore-keys: slipcheck-

      - name: Build the engine # EDIT: whatever yours needs
        run: apt-get install -y --no-install-recommends nodejs

      - name: Build slipcheck
        run: slipcheck/scripts/run --version

      # Saved before the gate, so that a red gate does not cost the next run a whole build.
      - uses: actions/cache/save@v5
        if: ${{ steps.cache.outputs.cache-hit != 'true' }}
        with:
          path: /tmp/ccache
          key: ${{ steps.cache.outputs.cache-primary-key }}

      # Keep the seed that wrote the baseline, so that each trial is compared with its earlier self. It fails if some
      # are clearly worse, if less is judged than before, and, by --ratchet, if an improvement is not yet recorded.
      - name: Check the engine
        id: gate
        run: slipcheck/scripts/run check --engine "$ENGINE" --baseline "$BASELINE" --ratchet --out slipcheck-report

      # To accept the change, or to get a first baseline, commit this file from the artifact.
      - name: Write the baseline that would pass
        if: ${{ failure() && steps.gate.outcome == 'failure' }}
        run: |
          mkdir -p slipcheck-report
          if [ -f "$BASELINE" ]; then cp "$BASELINE" slipcheck-report/; fi
          slipcheck/scripts/run check --engine "$ENGINE" --baseline "slipcheck-report/$BASELINE" --update-baseline

      - name: Show the summary
        if: ${{ !cancelled() && hashFiles('slipcheck-report/summary.md') != '' }}
        run: cat slipcheck-report/summary.md >>"$GITHUB_STEP_SUMMARY"

      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: slipcheck-report
          path: slipcheck-report
