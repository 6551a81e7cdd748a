karat_library(cpu
  SOURCES cpu_lane.cpp filter.cpp tile_shader.cpp
  PUBLIC karat_draw)
karat_simd_sources(filter.cpp tile_shader.cpp)
