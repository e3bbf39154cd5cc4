find_package(tomlplusplus REQUIRED)

slipcheck_library(scene
  SOURCES case_reader.cpp case_writer.cpp encoding.cpp engine.cpp files.cpp limits.cpp model.cpp probe.cpp
    protocol_greeting.cpp protocol_json.cpp protocol_reply.cpp protocol_request.cpp protocol_serve.cpp
    scene.cpp text.cpp toml_table.cpp toml_text.cpp validate.cpp
  LINK tomlplusplus::tomlplusplus)

slipcheck_test(scene SOURCES tests/case_test.cpp tests/files_test.cpp LINK slipcheck_scene)
slipcheck_test(protocol SOURCES tests/protocol_test.cpp LINK slipcheck_scene GTest::gmock)
