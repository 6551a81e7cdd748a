karat_test(outline
  SOURCES coverage.cpp fill_test.cpp path_data_test.cpp stroke_test.cpp
  LIBRARIES karat_outline)
# It visits every pixel of every picture.
set_source_files_properties(coverage.cpp PROPERTIES COMPILE_OPTIONS -O2 SKIP_PRECOMPILE_HEADERS ON)
