karat_test(paths
  SOURCES cairo_test.cpp path_item_test.cpp
  LIBRARIES karat_test_scenes karat_test_cairo)
