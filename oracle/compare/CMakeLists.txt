karat_library(compare
  SOURCES compare.cpp diff_picture.cpp flip.cpp judge.cpp options.cpp picture_pair.cpp plane.cpp regions.cpp row_kernels.cpp
          row_ring.cpp score.cpp ssim.cpp verdict.cpp yiq.cpp
  PUBLIC karat_image karat_proto_compare)
karat_simd_sources(plane.cpp row_kernels.cpp)
