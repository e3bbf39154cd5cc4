#!/bin/bash
# An installation works wherever it is moved, and the examples that it ships build and run against it.
# shellcheck source=tests/common.sh
source "$(dirname "$0")/common.sh"

expect 0 cmake --install "$build" --prefix "$PWD/first place"
mv "first place" "second place"
prefix="$PWD/second place"
expect_self_contained "$prefix"

cp -r "$prefix/share/slipcheck/examples/embed" embed
expect_embed_example_works "$prefix" embed

cp -r "$prefix/share/slipcheck/examples/own-property" own-property
build_example "$prefix" own-property
expect 0 env RC_PARAMS=seed=1 own-property/build/own_property
printed 'PASSED'
