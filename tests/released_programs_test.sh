#!/bin/bash
# Programs written against each release must build and run against this installation, unchanged.
# shellcheck source=tests/common.sh
source "$(dirname "$0")/common.sh"

prefix=$PWD/installed
expect 0 cmake --install "$build" --prefix "$prefix" --component Unspecified

for release in "$root"/tests/stored/*; do
  cp -r --no-preserve=mode "$release/examples" "${release##*/}"
  pushd "${release##*/}" >/dev/null
  expect_embed_example_works "$prefix" embed
  # This engine declares balls and planes. It has ghost contacts, which its release could not find, and no other fault.
  expect 1 "$prefix/bin/slipcheck" check --engine 'exec:node own-engine/engine.mjs' --trials 100 --no-studies \
    --no-findings --out report
  expect 0 jq -e '[.results[] | select(.verdict == "fail" or .verdict == "error") | .name] | sort
    == ["balls-just-miss", "near-miss", "three-balls-in-a-row"]' report/results.json
  expect 0 jq -e '[.results[] | select(.kind == "law" and .verdict == "pass")] | length >= 27' report/results.json
  popd >/dev/null
done
