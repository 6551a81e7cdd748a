karat_test(client
  SOURCES client_test.cpp
  LIBRARIES karat_client karat_grpc karat_test_requests)
