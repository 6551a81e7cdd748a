karat_test(text
  SOURCES drawing_test.cpp fonts_test.cpp layout_test.cpp texts.cpp
  LIBRARIES karat_test_scenes karat_text)
