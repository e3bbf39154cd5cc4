foreach(folder measure generate laws result run mutants explain studies)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt)
    add_subdirectory(${folder})
  endif()
endforeach()

slipcheck_test(catalogue SOURCES tests/catalogue_test.cpp LINK slipcheck_reference slipcheck_solver slipcheck_scene)
