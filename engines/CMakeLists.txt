slipcheck_library(engines
  SOURCES channel.cpp conversation.cpp external.cpp process.cpp process_engine.cpp words.cpp
  LINK slipcheck_scene)

option(SLIPCHECK_ADAPTERS "Build an adapter for each third-party engine that is found" ${PROJECT_IS_TOP_LEVEL})
option(SLIPCHECK_REQUIRE_ENGINES "Fail unless all six third-party engines are found" OFF)
if(SLIPCHECK_ADAPTERS)
  include(adapter/adapters.cmake)
endif()

if(SLIPCHECK_TESTS)
  add_subdirectory(tests)
endif()
