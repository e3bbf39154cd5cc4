add_executable(mock_engine mock_engine.cpp)
slipcheck_configure(mock_engine)
target_compile_options(mock_engine PRIVATE -O0)
target_link_libraries(mock_engine PRIVATE slipcheck_engines slipcheck_scene)

slipcheck_test(transport SOURCES transport_test.cpp
  LINK slipcheck_engines slipcheck_scene GTest::gmock)
target_compile_definitions(transport_test PRIVATE MOCK_ENGINE="$<TARGET_FILE:mock_engine>")
add_dependencies(transport_test mock_engine)
