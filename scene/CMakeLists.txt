slipcheck_library(scene SOURCES engine.cpp model.cpp scene.cpp text.cpp)
