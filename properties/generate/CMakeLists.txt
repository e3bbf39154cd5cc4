slipcheck_library(generate SOURCES draw.cpp LINK slipcheck_scene)
