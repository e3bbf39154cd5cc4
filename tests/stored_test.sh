#!/bin/bash
# What each release wrote must open in this one. A folder of stored/ is never rewritten; a release that changes
# a format adds its own, from `fuzz` with the options below and --trials 20 --update-baseline.
# shellcheck source=tests/common.sh
source "$(dirname "$0")/common.sh"

slipcheck=$build/slipcheck
engine=(--engine float:lever_arm=midpoint)

for release in "$root"/tests/stored/*; do
  cp -r --no-preserve=mode "$release" .
  pushd "${release##*/}" >/dev/null
  expect 0 "$slipcheck" check case.toml
  expect 1 "$slipcheck" check campaign/failures "${engine[@]}"
  expect 0 "$slipcheck" check campaign/failures campaign/corpus
  expect 0 "$slipcheck" report campaign --baseline baseline.toml --out report
  printed '1 known'
  expect 1 "$slipcheck" fuzz "${engine[@]}" --law rolling-end-state --trials 40 --out campaign
  # The resumed failures join the stored ones, whatever key that release had for their group.
  expect 0 jq -e '.results[0] | .trials == 40 and ([.failures[].trials] | add) == .failed
    and all(.failures[]; .group == .worst.measure.quantity)' campaign/results.json
  popd >/dev/null
done
