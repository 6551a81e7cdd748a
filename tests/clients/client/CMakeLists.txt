karat_test(client
  SOURCES asset_offer_test.cpp client_test.cpp farm_test.cpp
  LIBRARIES karat_asset_fixtures karat_client karat_grpc karat_test_program karat_test_requests)
