#!/bin/bash
# One step of `git bisect run`: builds the commit at hand, and asks slipcheck whether it is worse than a good build.
#
#   git bisect run step.sh BUILD_COMMAND GOOD_ENGINE NEW_ENGINE [OPTION...]
#
# The options go to `slipcheck diff`. SLIPCHECK names the program if it is not on PATH. Keep this script and the
# good build outside the repository, whose files the bisection changes.
set -u
skip=125 abort=128

if (($# < 3)); then
  echo "usage: git bisect run ${0##*/} BUILD_COMMAND GOOD_ENGINE NEW_ENGINE [OPTION...]" >&2
  exit $abort
fi

bash -c "$1" || exit $skip
"${SLIPCHECK:-slipcheck}" diff --engine "$2" --engine "$3" "${@:4}"
case $? in
  0) exit 0 ;;
  1) exit 1 ;;
  3) exit $skip ;; # it crashed or could not be judged, which does not show that it has the fault
  *) exit $abort ;;
esac
