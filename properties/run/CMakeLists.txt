find_package(rapidcheck REQUIRED)
find_package(Threads REQUIRED)

file(GLOB case_files CONFIGURE_DEPENDS ${slipcheck_SOURCE_DIR}/cases/*.toml)
add_custom_command(OUTPUT case_texts.cpp
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${slipcheck_SOURCE_DIR}/cases -DOUTPUT=case_texts.cpp
    -P ${CMAKE_CURRENT_SOURCE_DIR}/embed_cases.cmake
  DEPENDS ${case_files} ${slipcheck_SOURCE_DIR}/cases embed_cases.cmake
  VERBATIM)

slipcheck_library(run
  SOURCES attempt.cpp baseline.cpp campaign.cpp cases.cpp chain.cpp corpus.cpp gate.cpp hunt.cpp judge.cpp
    playback.cpp resume.cpp rounding_edits.cpp sanity.cpp scene_edits.cpp settings.cpp shrink.cpp tape.cpp
    ${CMAKE_CURRENT_BINARY_DIR}/case_texts.cpp
  LINK slipcheck_result slipcheck_laws slipcheck_measure slipcheck_generate slipcheck_scene rapidcheck Threads::Threads)

slipcheck_test(run SOURCES tests/campaign_test.cpp tests/gate_test.cpp
  LINK slipcheck_run slipcheck_result slipcheck_laws slipcheck_generate slipcheck_scene GTest::gmock)
