add_executable(service_bench service_bench.cpp ${PROJECT_SOURCE_DIR}/clients/cli/quick_start.cpp)
target_link_libraries(service_bench PRIVATE benchmark::benchmark karat_client karat_grpc karat_message)
