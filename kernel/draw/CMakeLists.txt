find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
karat_library(draw
  SOURCES binning.cpp depth_maker.cpp digest.cpp shape_maker.cpp side_store.cpp
  PUBLIC karat_base)
target_include_directories(karat_draw SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
