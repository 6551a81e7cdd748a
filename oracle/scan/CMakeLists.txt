karat_library(scan
  SOURCES convergence.cpp measure.cpp runs.cpp scan.cpp trace.cpp
  PUBLIC karat_draw karat_proto_scan
  PRIVATE karat_colour)
karat_simd_sources(measure.cpp runs.cpp)
# The kernels need vectors of 16 bytes even on the portable target. Highway avoids those under GCC 12.2 for a
# fault that does not touch these kernels, as their test against the plain reference shows.
set_source_files_properties(measure.cpp runs.cpp PROPERTIES COMPILE_DEFINITIONS HWY_BROKEN_EMU128=0)

# Apart, so that scanning a picture needs no renderer.
karat_library(scene_background
  SOURCES scene_background.cpp
  PUBLIC karat_proto_scene
  PRIVATE karat_cpu karat_image karat_scene)
