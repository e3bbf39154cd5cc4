slipcheck_library(scene
  SOURCES engine.cpp limits.cpp model.cpp probe.cpp scene.cpp validate.cpp
  LINK slipcheck_text)
