find_package(nlohmann_json REQUIRED)
slipcheck_library(result COLD
  SOURCES distribution.cpp folder.cpp json.cpp merge.cpp record.cpp tally.cpp verdict.cpp
  LINK slipcheck_io nlohmann_json::nlohmann_json)
