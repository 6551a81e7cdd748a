karat_library(test_support
  SOURCES files.cpp
  PUBLIC karat_base GTest::gmock)
