slipcheck_library(baseline COLD
  SOURCES baseline.cpp comments.cpp digest.cpp first_format.cpp policy.cpp precedent.cpp reader.cpp update.cpp writer.cpp
  LINK slipcheck_trial slipcheck_result slipcheck_laws slipcheck_io)

slipcheck_test(baseline SOURCES tests/baseline_test.cpp LINK slipcheck_gate GTest::gmock)
