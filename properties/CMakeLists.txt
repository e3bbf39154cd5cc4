foreach(folder measure generate laws result run mutants explain studies)
  add_subdirectory(${folder})
endforeach()

slipcheck_test(catalogue SOURCES tests/catalogue_test.cpp LINK slipcheck_reference slipcheck_solver slipcheck_scene)
