karat_library(outline
  SOURCES coverage_grid.cpp dasher.cpp fill.cpp flatten.cpp outline.cpp path_data.cpp pen.cpp rasterise.cpp retracing.cpp stroke.cpp
          tight_bounds.cpp
  PUBLIC karat_draw)
karat_simd_sources(coverage_grid.cpp)
