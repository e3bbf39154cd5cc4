add_subdirectory(explain)
add_subdirectory(sweep)
add_subdirectory(studies)
add_subdirectory(validate)
