karat_archives(gif)

karat_library(animation
  SOURCES animation.cpp gif_frame.cpp quantise.cpp webp_frame.cpp
  PUBLIC karat_draw
  PRIVATE archive::gif karat_image)
