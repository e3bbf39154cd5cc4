file(GLOB case_files CONFIGURE_DEPENDS ${slipcheck_SOURCE_DIR}/cases/*.toml)
add_custom_command(OUTPUT case_texts.cpp
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${slipcheck_SOURCE_DIR}/cases -DOUTPUT=case_texts.cpp
    -P ${CMAKE_CURRENT_SOURCE_DIR}/embed_cases.cmake
  DEPENDS ${case_files} ${slipcheck_SOURCE_DIR}/cases embed_cases.cmake
  VERBATIM)

slipcheck_library(gate COLD
  SOURCES cases.cpp diff.cpp gate.cpp recheck.cpp regression.cpp ${CMAKE_CURRENT_BINARY_DIR}/case_texts.cpp
  LINK slipcheck_baseline slipcheck_findings slipcheck_shrink slipcheck_trial slipcheck_io)

slipcheck_test(gate SOURCES tests/gate_test.cpp LINK slipcheck_gate slipcheck_mutants GTest::gmock)
