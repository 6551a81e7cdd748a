karat_library(outline
  SOURCES outline.cpp
  PUBLIC karat_draw)
