# shellcheck shell=bash
# What the script tests share. Each gets the build tree as its argument, and runs in a folder of its own
# whose name has a space in it.
set -euo pipefail

root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
build=$(realpath "${1:-$root/build}")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'echo "FAILED at line $LINENO: $BASH_COMMAND" >&2' ERR
mkdir "$scratch/my work"
cd "$scratch/my work"
unset SLIPCHECK_ENGINES SLIPCHECK_PYTHON

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

skip() {
  echo "SKIPPED: $*"
  exit 77
}

# expect STATUS COMMAND...: it must exit so. What it printed is left for `printed`.
expect() {
  local status=0
  "${@:2}" >"$scratch/output" 2>&1 || status=$?
  ((status == $1)) || fail "${*:2} exited $status, not $1:"$'\n'"$(tail -n 60 "$scratch/output")"
}

printed() { grep -qE -- "$1" "$scratch/output" || fail "expected '$1' in:"$'\n'"$(tail -n 60 "$scratch/output")"; }

# copy_checkout FOLDER: the files as they are now, without what is built or downloaded.
copy_checkout() {
  mkdir "$1"
  tar -C "$root" --anchored --exclude={'./build*',./.git,./.cache,./node_modules} -c . | tar -C "$1" --no-same-owner -x
}

# The installation under the prefix $1 must need nothing of the checkout, and have all that the build has.
expect_self_contained() {
  local program=$1/bin/slipcheck file engine cache
  cache=$(sed -n 's/^SLIPCHECK_ENGINE_CACHE:[A-Z]*=//p' "$build/CMakeCache.txt")
  while read -r file; do
    if [[ $(head -c 2 "$file") == '#!' ]]; then
      ! grep -F -e "$root/" -e "$cache/" "$file" || fail "$file names the above"
      continue
    fi
    expect 0 ldd "$file"
    ! grep -F -e "=> $root/" -e "=> $build/" -e "=> $cache/" -e 'not found' "$scratch/output" || fail "$file needs the above"
  done < <(find "$1/bin" "$1/lib" "$1/libexec" -maxdepth 2 -type f -name '*slipcheck*' 2>/dev/null)
  [[ -z $(find "$1" -lname '/*') ]] || fail "a link leaves $1"
  ! grep -rF "$root/" "$1/lib/cmake" || fail "the CMake package names the checkout"

  expect 0 diff -r "$root/cases" "$1/share/slipcheck/cases"
  expect 0 "$program" check bouncing-sphere "$1/share/slipcheck/cases/pushed-cube.toml" --out report
  grep -q 'Chart.js v3' report/index.html || fail "the report lacks its chart library"
  for engine in jolt mujoco bullet ode rapier crashcat; do
    [[ -e $build/engines/slipcheck-$engine || -e $build/engines/js/$engine ]] || continue
    expect 0 "$program" check --engine "$engine" --law linear-momentum --trials 40
  done
  if [[ -e $build/engines/slipcheck-pybullet ]]; then
    expect 0 env SLIPCHECK_PYTHON="$cache/slipcheck-pybullet/bin/python" "$program" check --engine pybullet ball-stays-put
  fi
}

# build_example PREFIX FOLDER: builds an example against the installation, as a strict user would.
build_example() {
  expect 0 cmake -S "$2" -B "$2/build" -G Ninja -DCMAKE_PREFIX_PATH="$1" \
    -DCMAKE_CXX_FLAGS='-Wall -Wextra -Wno-missing-field-initializers -Werror'
  expect 0 cmake --build "$2/build" --parallel 1
}

# expect_embed_example_works PREFIX FOLDER: FOLDER is a copy of examples/embed, of this release or an earlier one.
expect_embed_example_works() {
  build_example "$1" "$2"
  expect 0 "$2/build/laws_test"
  printed 'OK \] Laws/Ball.Holds/coulomb_slide'
  printed 'SKIPPED \] Laws/Ball.Holds/restitution'

  expect 0 "$1/bin/slipcheck" check --engine "exec:$2/build/serve" --law coulomb-slide

  expect 0 "$2/build/own_law" check --law no-sinking --engine ball --engine float
  expect 1 "$2/build/own_law" check --law no-sinking --engine float:contact=soft --out sunk
  printed 'a resting ball does not sink'
  expect 1 "$2/build/own_law" check sunk/failures --engine float:contact=soft
}
