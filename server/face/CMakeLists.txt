karat_library(face
  SOURCES access.cpp request_record.cpp
  PUBLIC karat_engine karat_net)
