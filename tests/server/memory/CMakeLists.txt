karat_test(memory
  SOURCES memory_test.cpp
  LIBRARIES karat_asset_fixtures karat_test_calls karat_test_program karat_test_scenes karat_text)
