karat_library(colour SOURCES colour.cpp)

karat_library(scene
  SOURCES batches.cpp fields.cpp glow_stroke.cpp lower.cpp
  PUBLIC karat_draw karat_proto_scene
  PRIVATE karat_colour)
