karat_library(test_project
  SOURCES project.cpp
  PUBLIC karat_matrix karat_message karat_test_support
  PRIVATE karat_cpu karat_image karat_scan karat_scene)
target_compile_options(karat_test_project PRIVATE -O0)
set_target_properties(karat_test_project PROPERTIES PRECOMPILE_HEADERS_REUSE_FROM karat_test_headers)
karat_test(matrix SOURCES deep_goldens_test.cpp matrix_test.cpp merge_test.cpp no_false_pass_test.cpp LIBRARIES karat_test_project)
