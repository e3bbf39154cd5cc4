slipcheck_library(result SOURCES distribution.cpp record.cpp LINK slipcheck_scene)
