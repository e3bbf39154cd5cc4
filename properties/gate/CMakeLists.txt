set(embedded "")
foreach(folder cases profiles)
  file(GLOB files CONFIGURE_DEPENDS ${slipcheck_SOURCE_DIR}/${folder}/*.toml)
  add_custom_command(OUTPUT embedded_${folder}.cpp
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${slipcheck_SOURCE_DIR}/${folder} -DFUNCTION=embedded_${folder}
      -DOUTPUT=embedded_${folder}.cpp -P ${CMAKE_CURRENT_SOURCE_DIR}/embed_files.cmake
    DEPENDS ${files} ${slipcheck_SOURCE_DIR}/${folder} embed_files.cmake
    VERBATIM)
  list(APPEND embedded ${CMAKE_CURRENT_BINARY_DIR}/embedded_${folder}.cpp)
endforeach()

slipcheck_library(gate COLD
  SOURCES adapted_case.cpp cases.cpp diff.cpp gate.cpp profiles.cpp recheck.cpp regression.cpp ${embedded}
  LINK slipcheck_baseline slipcheck_findings slipcheck_shrink slipcheck_trial slipcheck_io)

slipcheck_test(gate SOURCES tests/gate_test.cpp LINK slipcheck_gate slipcheck_mutants GTest::gmock)
slipcheck_test(profile SOURCES tests/profile_test.cpp tests/engine_styles_test.cpp
  LINK slipcheck_fuzz slipcheck_gate slipcheck_mutants GTest::gmock)
