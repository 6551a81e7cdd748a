karat_library(client
  SOURCES connection.cpp local_client.cpp remote_batch.cpp remote_client.cpp
  PUBLIC karat_engine
  PRIVATE karat_grpc)
