karat_library(test_svg SOURCES svg_pictures.cpp PUBLIC karat_import karat_svg karat_test_scenes)
karat_test(svg SOURCES suite_test.cpp LIBRARIES karat_test_svg)
