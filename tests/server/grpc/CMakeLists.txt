karat_test(grpc
  SOURCES busy_test.cpp guard_test.cpp service_test.cpp
  LIBRARIES karat_grpc karat_net karat_test_calls karat_test_requests)
