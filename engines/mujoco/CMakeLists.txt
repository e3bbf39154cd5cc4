# Not through MuJoCo's CMake package, which asks for OpenGL.
find_engine_library(library mujoco)
find_engine_headers(headers mujoco/mujoco.h)
if(NOT library OR NOT headers)
  report_missing(mujoco)
  return()
endif()

# conda-forge's build needs the newer C++ library that lies beside it.
cmake_path(REPLACE_FILENAME library libstdc++.so.6 OUTPUT_VARIABLE cpp_library)
if(EXISTS "${cpp_library}")
  list(APPEND library "${cpp_library}")
endif()
slipcheck_adapter(mujoco INCLUDE "${headers}" LINK ${library})
