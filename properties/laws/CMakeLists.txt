slipcheck_library(laws SOURCES built_in.cpp registry.cpp LINK slipcheck_generate slipcheck_scene)
