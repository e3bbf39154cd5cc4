# What `cmake --install` and `cpack` deliver. engines/ installs its adapters itself. The folders are fixed
# relative to each other, since the program finds its adapters from its own place.

include(CMakePackageConfigHelpers)

# All that must be built before an installation.
add_custom_target(product)
add_dependencies(product slipcheck slipcheck_api)
if(TARGET adapters)
  add_dependencies(product adapters)
endif()

install(TARGETS slipcheck RUNTIME DESTINATION bin)
install(TARGETS slipcheck_api EXPORT slipcheck LIBRARY DESTINATION lib)
install(DIRECTORY include/slipcheck DESTINATION include)
install(DIRECTORY cases examples profiles python DESTINATION share/slipcheck USE_SOURCE_PERMISSIONS
  REGEX "/(build|python/tests|__pycache__|\\.pytest_cache)$" EXCLUDE)
install(DIRECTORY docs DESTINATION share/doc/slipcheck)
install(FILES README.md LICENSE DESTINATION share/doc/slipcheck OPTIONAL)

install(EXPORT slipcheck NAMESPACE slipcheck:: FILE slipcheckConfig.cmake DESTINATION lib/cmake/slipcheck)
write_basic_package_version_file(slipcheckConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/slipcheckConfigVersion.cmake DESTINATION lib/cmake/slipcheck)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The slipcheck project" CACHE STRING "The Debian package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION "Checks a physics engine against the laws of contact on random scenes,
shrinks each failure to a small case, and writes reports.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "nodejs (>= 18), libassimp5 | libassimp6")
set(CPACK_SOURCE_GENERATOR "")
include(CPack)
