karat_library(engine
  SOURCES admission.cpp body.cpp demand.cpp engine.cpp frame_sequence.cpp gpus.cpp lane_choice.cpp lanes.cpp limits.cpp ticket.cpp
  PUBLIC karat_animation karat_draw karat_image karat_proto_service
  PRIVATE karat_compare karat_cpu karat_gpu karat_import karat_pick karat_scan karat_scene karat_scene_background
          karat_text)
target_compile_definitions(karat_engine
  PUBLIC KARAT_VERSION="${PROJECT_VERSION}"
  PRIVATE KARAT_GRPC_VERSION="${GRPC_VERSION}" KARAT_HIGHWAY_VERSION="${hwy_VERSION}"
          KARAT_PROTOBUF_VERSION="${Protobuf_VERSION}" KARAT_TBB_VERSION="${TBB_VERSION}")
