karat_test(scene
  SOURCES blur_test.cpp drawing_test.cpp glow_test.cpp group_test.cpp paint_test.cpp reference.cpp reference_test.cpp validation_test.cpp
  LIBRARIES karat_test_scenes karat_colour)
# The reference visits every pixel for every instance.
set_source_files_properties(reference.cpp PROPERTIES COMPILE_OPTIONS -O2 SKIP_PRECOMPILE_HEADERS ON)
