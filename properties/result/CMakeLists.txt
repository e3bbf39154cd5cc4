find_package(nlohmann_json REQUIRED)
slipcheck_library(result COLD
  SOURCES band.cpp chance.cpp coverage.cpp distribution.cpp finding.cpp finding_words.cpp folder.cpp json.cpp
    marks.cpp merge.cpp out_folder.cpp pairing.cpp record.cpp tally.cpp verdict.cpp
  LINK slipcheck_io nlohmann_json::nlohmann_json)

slipcheck_test(marks SOURCES tests/marks_test.cpp LINK slipcheck_result)
