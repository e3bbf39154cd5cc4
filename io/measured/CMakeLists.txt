find_library(SLIPCHECK_CSV_LIBRARY csv REQUIRED)

slipcheck_library(measured
  SOURCES columns.cpp csv.cpp measured.cpp records.cpp
  LINK slipcheck_io slipcheck_scene slipcheck_text ${SLIPCHECK_CSV_LIBRARY})

slipcheck_test(measured SOURCES tests/measured_test.cpp LINK slipcheck_measured GTest::gmock)
