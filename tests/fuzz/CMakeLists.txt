# libFuzzer on the readers of our formats. With clang and -DSLIPCHECK_FUZZ=ON, the target `fuzz_readers`
# builds the fuzzers and runs each from a fixed seed. A finding is saved in this folder of the build tree.

set(readers baseline case measured obj profile protocol result)

if(NOT SLIPCHECK_FUZZ)
  # Compiled all the same, so that they keep up with the readers.
  list(TRANSFORM readers APPEND .cpp)
  add_library(fuzz_sources OBJECT entry.cpp ${readers})
  slipcheck_configure(fuzz_sources)
  return()
endif()

if(NOT CMAKE_CXX_COMPILER_ID MATCHES Clang)
  message(FATAL_ERROR "SLIPCHECK_FUZZ needs clang: add -DCMAKE_CXX_COMPILER=clang++")
endif()
set(SLIPCHECK_FUZZ_RUNS 30000 CACHE STRING "Inputs that fuzz_readers tries on each reader")

set(instrument -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
foreach(library slipcheck_text slipcheck_scene slipcheck_io slipcheck_protocol slipcheck_result slipcheck_baseline
    slipcheck_measured)
  target_compile_options(${library} PRIVATE ${instrument})
  set_target_properties(${library} PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
  target_link_options(${library} INTERFACE -fsanitize=address,undefined)
endforeach()

set(baseline_seeds ${CMAKE_CURRENT_SOURCE_DIR}/seeds/baseline)
set(case_seeds ${slipcheck_SOURCE_DIR}/cases)
set(measured_seeds ${CMAKE_CURRENT_SOURCE_DIR}/seeds/measured)
set(obj_seeds ${CMAKE_CURRENT_SOURCE_DIR}/seeds/obj)
set(profile_seeds ${slipcheck_SOURCE_DIR}/profiles)
set(protocol_seeds ${CMAKE_CURRENT_SOURCE_DIR}/seeds/protocol)
set(result_seeds ${CMAKE_CURRENT_SOURCE_DIR}/seeds/result)

add_custom_target(fuzz_readers)
foreach(reader IN LISTS readers)
  add_executable(${reader}_fuzzer entry.cpp ${reader}.cpp)
  slipcheck_configure(${reader}_fuzzer)
  target_compile_options(${reader}_fuzzer PRIVATE ${instrument})
  target_link_options(${reader}_fuzzer PRIVATE -fsanitize=fuzzer)
  target_link_libraries(${reader}_fuzzer PRIVATE slipcheck_io slipcheck_protocol)
  # libFuzzer writes what it discovers into the first folder, and only reads the second.
  add_custom_target(fuzz_${reader}
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${reader}_corpus
    COMMAND ${CMAKE_COMMAND} -E make_directory ${reader}_corpus
    COMMAND ${reader}_fuzzer -seed=1 -runs=${SLIPCHECK_FUZZ_RUNS} -max_len=8192 -timeout=25 -verbosity=0
      -print_funcs=0 ${reader}_corpus ${${reader}_seeds}
    COMMENT "Fuzzing the ${reader} reader"
    VERBATIM)
  add_dependencies(fuzz_readers fuzz_${reader})
endforeach()

target_link_libraries(baseline_fuzzer PRIVATE slipcheck_baseline)
target_link_libraries(measured_fuzzer PRIVATE slipcheck_measured)
target_link_libraries(result_fuzzer PRIVATE slipcheck_result)
