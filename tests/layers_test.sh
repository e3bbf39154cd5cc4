#!/bin/bash
# No include may cross the layers. Above all, the reference shares no code with the solver that it judges,
# and the laws know neither.
# shellcheck source=tests/common.sh
source "$(dirname "$0")/common.sh"

# What each folder may include, beside itself and include/slipcheck.
declare -A may_include=(
  [include]=""
  [examples]=""
  [scene]=""
  [solver]="scene"
  [reference]="scene"
  [engines]="scene"
  [properties/measure]="scene reference"
  [properties/generate]="scene reference properties/measure"
  [properties/laws]="scene reference properties/measure properties/generate"
  [properties/result]="scene"
  [properties/run]="scene reference properties/measure properties/generate properties/laws properties/result"
  [properties/mutants]="scene solver"
  [properties/explain]="scene solver reference properties/measure properties/run"
  [properties/studies]="scene reference properties/measure properties/generate properties/explain properties/result"
  [properties/tests]="scene properties" # and the tests of each of its folders
  [reports]="scene properties/result"
  [cli]="scene solver reference engines properties reports"
  [fuzz]="scene properties/result properties/run"
  [bench]="scene solver reference engines"
)

# Prints each include of the tree $1 that the table forbids.
crossings() (
  cd "$1"
  grep -rnE --include='*.[ch]pp' --exclude-dir={'build*',.cache,node_modules} '^\s*#\s*include\s*["<]' -- * |
    sed -E 's/^([^:]*):([0-9]+):[^"<]*["<]([^">]*).*/\1 \2 \3/' |
    while read -r file line header; do
      [[ -e $header || $header == *../* ]] || continue # else it is public, or not ours
      layer=${file%%/*}
      [[ $layer != properties ]] || layer=$(cut -d/ -f1,2 <<<"$file")
      [[ $file != properties/*tests/* ]] || layer=properties/tests
      for allowed in "$layer" ${may_include[$layer]:-}; do
        [[ $header != "$allowed"/* || $header == *../* ]] || continue 2
      done
      echo "$file:$line: $layer may not include $header"
    done
)

found=$(crossings "$root")
[[ -z $found ]] || fail $'\n'"$found"

mkdir -p planted/{scene,solver,reference}
touch planted/{scene,solver}/a.hpp
printf '#include "scene/a.hpp"\n#include <solver/a.hpp>\n#include "../solver/a.hpp"\n' >planted/reference/b.cpp
[[ $(crossings planted | cut -d: -f2 | xargs) == "2 3" ]] || fail "a planted crossing went unseen"
