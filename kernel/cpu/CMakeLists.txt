karat_library(cpu
  SOURCES cpu_lane.cpp depth_painter.cpp effect.cpp filter.cpp tile_shader.cpp
  PUBLIC karat_draw)
karat_simd_sources(depth_painter.cpp effect.cpp filter.cpp tile_shader.cpp)
