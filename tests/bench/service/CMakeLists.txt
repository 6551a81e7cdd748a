add_executable(service_bench service_bench.cpp ${PROJECT_SOURCE_DIR}/clients/cli/quick_start.cpp)
target_link_libraries(service_bench PRIVATE benchmark::benchmark karat_client karat_grpc karat_message)

find_package(blend2d CONFIG QUIET)
if(blend2d_FOUND)
  add_executable(thumb_bench thumb_bench.cpp ../render/blend2d_peer.cpp ../render/peer.cpp)
  target_link_libraries(thumb_bench PRIVATE blend2d::blend2d karat_test_calls karat_test_program karat_test_scenes)
endif()
