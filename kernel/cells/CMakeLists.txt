find_package(simdjson REQUIRED)
karat_archives(utf8proc vterm)

karat_library(cells
  SOURCES ansi_file.cpp ansi_writer.cpp box_drawing.cpp c64.cpp cell_files.cpp grid.cpp pix_file.cpp ssf_file.cpp
          symbol_map.cpp symbol_shapes.cpp symbols.cpp terminal.cpp
  PUBLIC karat_draw
  PRIVATE karat_image karat_outline simdjson::simdjson archive::utf8proc archive::vterm)
