name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    container:
      image: debian:12
      options: --init --hostname localhost # for the tests of orphaned processes and of Slurm
    timeout-minutes: 60
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends bzip2 ca-certificates git
      - uses: actions/checkout@v5
      - run: git config --system --add safe.directory '*'
      - uses: mamba-org/setup-micromamba@v3 # Jolt, MuJoCo, PyBullet, ruff and mypy come from conda-forge
        with:
          init-shell: none
      - run: .ci/run
