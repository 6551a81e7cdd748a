# It takes minutes and all the cores, so ctest does not run it.
add_executable(load_check load_check.cpp traffic.cpp)
target_link_libraries(load_check PRIVATE
  karat_asset_fixtures karat_test_calls karat_test_program karat_test_requests karat_test_scenes GTest::gmock_main)
target_compile_options(load_check PRIVATE -O1)
