#!/bin/bash
# scripts/run in a checkout whose path has a space, from another folder. A one-line program stands in for
# slipcheck, and stand-ins for the package tools record what would be installed.
# shellcheck source=tests/common.sh
source "$(dirname "$0")/common.sh"

mkdir -p "a checkout" elsewhere tools
cp -r "$root/scripts" "a checkout"
cat >"a checkout/CMakeLists.txt" <<'END'
cmake_minimum_required(VERSION 3.25)
project(stand_in NONE)
add_custom_command(OUTPUT slipcheck COMMAND cp ${PROJECT_SOURCE_DIR}/program slipcheck DEPENDS program VERBATIM)
add_custom_target(product DEPENDS slipcheck)
END
cat >"a checkout/program" <<'END'
#!/bin/bash
printf '[%s]' "${PWD##*/}" "$@" "$(cat)"; exit 3
END
cat >tools/dpkg-query <<'END'
#!/bin/bash
for package in "${@:4}"; do [[ $package == "$MISSING" ]] || echo "installed $package"; done
END
printf '#!/bin/bash\necho "apt-get $*"; cat\n' >tools/apt-get
printf '#!/bin/bash\nexec "$@"\n' >tools/sudo
chmod +x "a checkout/program" tools/*
PATH=$PWD/tools:$PATH
cd elsewhere

# expect_run OUTPUT CHECKOUT [ARGUMENT...]: the program's output and status come through, and nothing else.
expect_run() {
  local status=0 output
  output=$("../$2/scripts/run" "${@:3}" <<<input 2>"$scratch/output") || status=$?
  [[ $status == 3 && $output == "$1" ]] || fail "got status $status and '$output': $(cat "$scratch/output")"
}

MISSING=libhwy-dev expect_run '[elsewhere][run][my case.toml][input]' "a checkout" run "my case.toml"
printed '^apt-get .* install libhwy-dev$'

expect_run "[elsewhere][check][--out][$(realpath ..)/a checkout/build/report][input]" "a checkout"
[[ ! -s $scratch/output ]] || fail "with nothing to do, it said: $(cat "$scratch/output")"

# A peer that the system does not offer is left out by name, and a package that is needed is not.
install_tests() { MISSING=$1 bash -c 'source "$0"; install_for test' "../a checkout/scripts/common.sh"; }
expect 0 install_tests libsiconos-numerics-dev
printed '^apt-get .* install libsiconos-numerics-dev$'
cat >../tools/apt-get <<'END'
#!/bin/bash
echo "apt-get $*"
[[ $* != *"install $MISSING" ]]
END
expect 0 install_tests libsiconos-numerics-dev
printed 'libsiconos-numerics-dev cannot be installed here, so this is skipped: the tests that compare'
expect 2 install_tests libgtest-dev
printed 'could not install libgtest-dev'

mv "../a checkout" ../moved
expect_run '[elsewhere][list][input]' moved list

echo 'message(FATAL_ERROR broken)' >>../moved/CMakeLists.txt
expect 2 ../moved/scripts/run list
printed broken
