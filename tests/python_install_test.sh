#!/bin/bash
# The Python package installs with no network into a fresh virtual environment, and gates the example engine
# from pytest. Debian's Python is the one that has Debian's pytest.
# shellcheck source=tests/common.sh
source "$(dirname "$0")/common.sh"

export SLIPCHECK=$build/slipcheck PIP_NO_INDEX=1 TMPDIR=$scratch
unset PYTHONPATH
cp -r "$root/python" package
expect 0 /usr/bin/python3 -m venv venv
python=$PWD/venv/bin/python

expect 0 "$python" -m pip install --no-build-isolation --editable ./package
expect 0 "$python" -c 'import slipcheck; print(slipcheck.__file__)'
printed '/my work/package/slipcheck/__init__.py'

# The source archive has all that a wheel needs.
expect 0 env PYTHONPATH=package/tools "$python" -c 'import backend; backend.build_sdist(".")'
expect 0 "$python" -m pip wheel slipcheck-*.tar.gz
[[ -f slipcheck-$("$SLIPCHECK" --version | awk '{ print $NF }')-py3-none-any.whl ]] ||
  fail "the version in python/pyproject.toml is not the program's"

expect 0 "$python" -m pip install ./package
rm -r package
expect 0 ls venv/lib/*/site-packages/slipcheck/py.typed
expect 0 /usr/bin/python3 -m venv --without-pip --system-site-packages venv
expect 0 "$python" -c 'import sys, slipcheck; assert "pytest" not in sys.modules'

cp -r "$root/examples/python-engine" mine
gate() { "$python" -m pytest -v mine --slipcheck-jobs 1 --slipcheck-trials 40 "$@"; }
expect 0 gate
printed 'law\[coulomb-slide\] PASSED'
printed 'law\[restitution\] SKIPPED'

sed -i 's/world.friction \* push/1.02 * &/' mine/engine.py
expect 1 gate -k 'law[free-flight] or coulomb-slide'
printed '1 failed, 1 passed'
replay=$(sed -n '/^replay/ { s/^replay *//p; q }' "$scratch/output")
expect 1 bash -c "$replay"
printed 'friction force over normal force.*\(\+2 %\)'

expect 0 gate -k coulomb-slide --slipcheck-baseline known.toml --slipcheck-update-baseline
expect 0 gate -k 'law[free-flight] or coulomb-slide' --slipcheck-baseline known.toml
printed 'law\[coulomb-slide\] XFAIL'
