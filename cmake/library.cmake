# slipcheck::slipcheck, the library behind include/slipcheck. It is one shared library, so that its users
# need neither the headers nor the CMake packages of what it is built on.

get_property(parts GLOBAL PROPERTY slipcheck_libraries)
list(REMOVE_ITEM parts slipcheck_adapter)
list(TRANSFORM parts REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)

add_library(slipcheck_api SHARED ${objects})
add_library(slipcheck::slipcheck ALIAS slipcheck_api)
target_compile_features(slipcheck_api PUBLIC cxx_std_20)
target_include_directories(slipcheck_api PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_link_libraries(slipcheck_api PRIVATE ${parts})
target_link_options(slipcheck_api PRIVATE -Xlinker "--version-script=${CMAKE_CURRENT_LIST_DIR}/exports.map")
set_target_properties(slipcheck_api PROPERTIES
  OUTPUT_NAME slipcheck
  EXPORT_NAME slipcheck
  LINKER_LANGUAGE CXX
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
