karat_library(client
  SOURCES asset_offer.cpp backlog.cpp batch_call.cpp connection.cpp local_client.cpp remote_batch.cpp
          remote_client.cpp remote_frames.cpp
  PUBLIC karat_engine karat_net
  PRIVATE karat_asset karat_grpc)
