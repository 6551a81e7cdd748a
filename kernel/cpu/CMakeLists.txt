karat_library(cpu
  SOURCES cell_painter.cpp cell_screen.cpp cpu_lane.cpp depth_painter.cpp effect.cpp filter.cpp tile_shader.cpp
  PUBLIC karat_draw)
karat_simd_sources(cell_painter.cpp cell_screen.cpp depth_painter.cpp effect.cpp filter.cpp tile_shader.cpp)
# Guarding the scope of every inlined vector would make these files take minutes to compile under ASan.
target_compile_options(karat_cpu PRIVATE $<$<CONFIG:Sanitize>:-fno-sanitize-address-use-after-scope>)
