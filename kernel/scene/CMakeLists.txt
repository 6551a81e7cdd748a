karat_library(colour SOURCES colour.cpp)
