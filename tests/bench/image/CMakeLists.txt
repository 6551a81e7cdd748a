find_package(blend2d CONFIG QUIET)

add_executable(png_bench png_bench.cpp)
target_link_libraries(png_bench PRIVATE karat_cpu karat_image karat_test_scenes benchmark::benchmark)
if(blend2d_FOUND)
  target_link_libraries(png_bench PRIVATE blend2d::blend2d)
  target_compile_definitions(png_bench PRIVATE KARAT_HAS_BLEND2D)
endif()
