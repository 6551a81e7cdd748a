find_package(ZLIB REQUIRED)

karat_library(test_cells SOURCES random_cells.cpp PUBLIC karat_test_scenes)

karat_test(cells
  SOURCES buffer_test.cpp drawing_test.cpp files_test.cpp grids.cpp particle_test.cpp terminal_test.cpp
          texture_test.cpp widget_test.cpp
  LIBRARIES karat_import karat_pick karat_test_cells ZLIB::ZLIB)
# Parsing the headers is most of the time that each of these files takes to compile.
set_target_properties(cells_test PROPERTIES UNITY_BUILD ON)
