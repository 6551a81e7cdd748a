karat_library(pick
  SOURCES pick.cpp silhouettes.cpp
  PUBLIC karat_proto_service
  PRIVATE karat_cpu karat_scene)
