karat_test(engine
  SOURCES engine_test.cpp fallback_test.cpp lane_choice_test.cpp
  LIBRARIES karat_engine karat_test_requests)
