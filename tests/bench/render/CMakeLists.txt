find_package(blend2d CONFIG QUIET)

add_executable(render_bench cairo_peer.cpp look_workloads.cpp odd_workloads.cpp
                           peer.cpp render_bench.cpp vector_workloads.cpp)
target_link_libraries(render_bench PRIVATE karat_test_scenes karat_test_cairo karat_gpu benchmark::benchmark)
if(blend2d_FOUND)
  target_sources(render_bench PRIVATE blend2d_peer.cpp)
  target_link_libraries(render_bench PRIVATE blend2d::blend2d)
  target_compile_definitions(render_bench PRIVATE KARAT_HAS_BLEND2D)
endif()
