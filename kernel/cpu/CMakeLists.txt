karat_library(cpu
  SOURCES cpu_lane.cpp tile_shader.cpp
  PUBLIC karat_draw)
karat_simd_sources(tile_shader.cpp)
