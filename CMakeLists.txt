cmake_minimum_required(VERSION 3.25)
project(slipcheck VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "Verification and property testing for rigid-body contact solvers")

option(SLIPCHECK_TESTS "Build slipcheck's own tests" ${PROJECT_IS_TOP_LEVEL})
option(SLIPCHECK_WERROR "Treat compiler warnings as errors" OFF)
option(SLIPCHECK_FUZZ "Build libFuzzer targets for the file and protocol readers (needs clang)" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

include(cmake/targets.cmake)
find_package(fmt REQUIRED)
if(SLIPCHECK_TESTS)
  enable_testing()
  find_package(GTest REQUIRED)
endif()

foreach(folder scene solver reference engines properties reports cli bench)
  if(EXISTS ${PROJECT_SOURCE_DIR}/${folder}/CMakeLists.txt)
    add_subdirectory(${folder})
  endif()
endforeach()
if(SLIPCHECK_TESTS OR SLIPCHECK_FUZZ)
  add_subdirectory(fuzz)
endif()
