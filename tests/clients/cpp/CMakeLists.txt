karat_test(cpp_client
  SOURCES matcher_test.cpp renderer_test.cpp
  LIBRARIES karat::karat karat_test_program)
