slipcheck_library(engines
  SOURCES channel.cpp external.cpp process.cpp process_engine.cpp session.cpp words.cpp
  LINK slipcheck_scene)
