find_package(tomlplusplus REQUIRED)

# It knows nothing of scenes, so every folder may use it, scene/ too.
slipcheck_library(text SOURCES text/encoding.cpp text/numbers.cpp text/text.cpp)

slipcheck_library(io
  SOURCES case_reader.cpp case_writer.cpp files.cpp toml_table.cpp toml_text.cpp
  LINK slipcheck_scene slipcheck_text tomlplusplus::tomlplusplus)

slipcheck_library(protocol
  SOURCES protocol/greeting.cpp protocol/json.cpp protocol/reply.cpp protocol/request.cpp protocol/serve.cpp
  LINK slipcheck_scene slipcheck_text)

slipcheck_test(io SOURCES tests/case_test.cpp tests/files_test.cpp LINK slipcheck_io)
slipcheck_test(protocol SOURCES tests/protocol_test.cpp LINK slipcheck_protocol slipcheck_io GTest::gmock)
