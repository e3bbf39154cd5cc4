#!/bin/bash
# An installation works wherever it is moved, and the examples that it ships build and run against it.
# shellcheck source=tests/common.sh
source "$(dirname "$0")/common.sh"

expect 0 cmake --install "$build" --prefix "$PWD/first place"
mv "first place" "second place"
prefix="$PWD/second place"
expect_self_contained "$prefix"

cp -r "$prefix/share/slipcheck/examples/embed" embed
expect 0 cmake -S embed -B embed/build -G Ninja -DCMAKE_PREFIX_PATH="$prefix" \
  -DCMAKE_CXX_FLAGS='-O1 -Wall -Wextra -Wno-missing-field-initializers -Werror'
expect 0 cmake --build embed/build --parallel 1

expect 0 embed/build/laws_test
printed 'OK \] Laws/Ball.Holds/coulomb_slide'
printed 'SKIPPED \] Laws/Ball.Holds/restitution'

expect 0 "$prefix/bin/slipcheck" check --engine exec:embed/build/serve --law coulomb-slide

expect 0 embed/build/own_law check --law no-sinking --engine ball --engine float
expect 1 embed/build/own_law check --law no-sinking --engine float:contact=soft --out sunk
printed 'a resting ball does not sink'
expect 1 embed/build/own_law check sunk/failures --engine float:contact=soft
