add_subdirectory(svg)

karat_library(import
  SOURCES cells.cpp import.cpp
  PUBLIC karat_proto_scene
  PRIVATE karat_asset karat_cells karat_image karat_message karat_svg)
