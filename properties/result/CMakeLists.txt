find_package(nlohmann_json REQUIRED)
slipcheck_library(result
  SOURCES distribution.cpp folder.cpp json.cpp merge.cpp record.cpp tally.cpp verdict.cpp
  LINK slipcheck_io nlohmann_json::nlohmann_json)
# -O2 would take 40 % longer to compile, for no gain that a run shows.
target_compile_options(slipcheck_result PRIVATE -O1)
