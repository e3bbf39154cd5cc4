# Debian's NLopt has two CMake packages of one name, for C and for C++, and which is found is not defined.
find_library(SLIPCHECK_NLOPT_LIBRARY nlopt REQUIRED)

slipcheck_library(validate
  SOURCES contact_values.cpp fit.cpp illustration.cpp plausibility.cpp score.cpp search.cpp trial_run.cpp validate.cpp
  LINK slipcheck_measured slipcheck_trial slipcheck_scene slipcheck_text ${SLIPCHECK_NLOPT_LIBRARY})

slipcheck_test(validate SOURCES tests/validate_test.cpp
  LINK slipcheck_validate slipcheck_measured slipcheck_io slipcheck_solver GTest::gmock)
