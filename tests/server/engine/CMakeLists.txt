karat_test(engine
  SOURCES admission_test.cpp engine_test.cpp fallback_test.cpp gpus_test.cpp lane_choice_test.cpp
  LIBRARIES karat_engine karat_test_requests)
