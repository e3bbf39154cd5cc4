#!/bin/bash
# A project that fetches slipcheck from a git URL gets the library, and nothing that it did not ask for.
# `scripts/sanitize thread` builds and runs the same example in full, which takes minutes.
# shellcheck source=tests/common.sh
source "$(dirname "$0")/common.sh"

copy_checkout upstream
git -C upstream init --quiet
git -C upstream add --all
git -C upstream -c user.name=test -c user.email=test -c commit.gpgsign=false commit --quiet --message Snapshot

cp -r "$root/examples/fetch-content" parent
cat >>parent/CMakeLists.txt <<'END'
foreach(setting CMAKE_BUILD_TYPE CMAKE_CXX_FLAGS CMAKE_CXX_STANDARD CMAKE_POSITION_INDEPENDENT_CODE CPACK_GENERATOR)
  if(${setting})
    message(SEND_ERROR "slipcheck set ${setting}")
  endif()
endforeach()
END
unset CXXFLAGS CMAKE_BUILD_TYPE CMAKE_EXPORT_COMPILE_COMMANDS
expect 0 cmake -S parent -B parent/build -G Ninja -DCMAKE_DISABLE_FIND_PACKAGE_GTest=ON \
  -DSLIPCHECK_URL="file://$PWD/upstream" -DSLIPCHECK_TAG="$(git -C upstream rev-parse HEAD)"

expect 0 ninja -C parent/build -t commands
printed 'o my_checker .*libslipcheck\.so'
! grep -E '(/tests/|/bench/|adapter\.cpp|-Werror )' "$scratch/output" || fail "the parent would build the above"
! grep -E 'fp-contract.*parent/main\.cpp' "$scratch/output" || fail "our flags reach the parent's files"
[[ ! -e parent/build/compile_commands.json ]] || fail "the parent got a compile_commands.json"
compile=$(grep -F parent/main.cpp "$scratch/output")
expect 0 env --chdir=parent/build sh -c "$compile"
expect 0 cmake --install parent/build --prefix "$PWD/installed"
[[ ! -e installed ]] || fail "the parent installs our files"
