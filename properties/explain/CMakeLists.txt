find_package(nlohmann_json REQUIRED)

slipcheck_library(explain
  SOURCES conclusion.cpp explain.cpp format.cpp sampling.cpp
  LINK slipcheck_reference slipcheck_solver slipcheck_scene $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
