#!/bin/sh
# Starts the adapter of @name@. SLIPCHECK_PYTHON names the Python that has the engine.
python=${SLIPCHECK_PYTHON:-"@python@"}
scripts=$(dirname "$(realpath "$0")")/python
if ! "$python" -c 'import importlib.util, sys; sys.exit(not importlib.util.find_spec("@name@"))'; then
  echo "$python cannot import @name@. Set SLIPCHECK_PYTHON to a Python 3.11 or later that can." >&2
  exit 2
fi
# slipcheck runs a copy on each core already.
OPENBLAS_NUM_THREADS=1 exec "$python" -B "$scripts/@name@_adapter.py" "$@"
