# A nightly campaign as a GitHub Actions matrix. Copy this to .github/workflows/, add slipcheck as a git
# submodule named slipcheck, and edit the places marked EDIT.
name: slipcheck campaign

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

env:
  ENGINE: float # EDIT: such as exec:./my-adapter
  TRIALS: 100000 # for each law, over all shards
  DEBIAN_FRONTEND: noninteractive

jobs:
  package:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates dpkg-dev file git
      - uses: actions/checkout@v5
        with:
          submodules: true
      - run: slipcheck/scripts/run --version && cpack --config slipcheck/build/CPackConfig.cmake
      - uses: actions/upload-artifact@v6
        with:
          name: package
          path: slipcheck_*.deb

  shard:
    needs: package
    runs-on: ubuntu-latest
    container: debian:12
    strategy:
      fail-fast: false # a shard that finds a violation must not stop the others
      matrix:
        shard: [0, 1, 2, 3, 4, 5, 6, 7]
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v7
        with:
          name: package
      - run: apt-get install -y ./slipcheck_*.deb # EDIT: then build your engine
      - run: >
          slipcheck fuzz --engine "$ENGINE" --trials "$TRIALS" --seed ${{ github.run_number }}
          --shard ${{ matrix.shard }}/${{ strategy.job-total }} --out shard
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: shard

  report:
    needs: [package, shard]
    if: ${{ !cancelled() && needs.package.result == 'success' }}
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - uses: actions/download-artifact@v7
      - run: apt-get update && apt-get install -y ./package/slipcheck_*.deb
      - run: slipcheck report shard-*/ --out report
      - run: cat report/summary.md >>"$GITHUB_STEP_SUMMARY"
        if: ${{ !cancelled() && hashFiles('report/summary.md') != '' }}
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: report
          path: report
