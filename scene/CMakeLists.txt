find_package(tomlplusplus REQUIRED)

slipcheck_library(scene
  SOURCES case_reader.cpp case_writer.cpp encoding.cpp engine.cpp files.cpp limits.cpp model.cpp probe.cpp
    scene.cpp text.cpp toml_table.cpp toml_text.cpp validate.cpp
  LINK tomlplusplus::tomlplusplus)
