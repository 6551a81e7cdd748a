karat_test(grpc
  SOURCES guard_test.cpp service_test.cpp
  LIBRARIES karat_grpc karat_net karat_test_requests)
