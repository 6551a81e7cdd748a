karat_library(engine
  SOURCES lane_choice.cpp
  PUBLIC karat_draw karat_proto_service)
