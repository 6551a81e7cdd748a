add_executable(client_bench client_bench.cpp)
target_link_libraries(client_bench PRIVATE karat::karat benchmark::benchmark_main)
