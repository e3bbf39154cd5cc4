find_package(nlohmann_json REQUIRED)

slipcheck_library(explain COLD
  SOURCES conclusion.cpp explain.cpp format.cpp readings.cpp
  LINK slipcheck_trial slipcheck_measure slipcheck_reference slipcheck_solver slipcheck_scene $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

slipcheck_test(explain SOURCES tests/explain_test.cpp LINK slipcheck_explain slipcheck_solver slipcheck_scene)
