karat_library(client
  SOURCES asset_offer.cpp connection.cpp local_client.cpp open_offers.cpp remote_batch.cpp remote_client.cpp
  PUBLIC karat_engine
  PRIVATE karat_asset karat_grpc)
