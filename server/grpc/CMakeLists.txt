# The service's stubs, and the health service's messages, which gRPC's own implementation of it does not offer
# to reflection.
set(service ${CMAKE_CURRENT_BINARY_DIR}/karat/v1/service.grpc.pb)
set(health ${CMAKE_CURRENT_BINARY_DIR}/grpc/health/v1/health.pb)
add_custom_command(
  OUTPUT ${service}.cc ${service}.h ${health}.cc ${health}.h
  COMMAND protobuf::protoc -I ${PROJECT_SOURCE_DIR}/proto --plugin=protoc-gen-grpc=${GRPC_CPP_PLUGIN}
          --grpc_out ${CMAKE_CURRENT_BINARY_DIR} karat/v1/service.proto
  COMMAND protobuf::protoc -I ${GRPC_HEALTH_PROTO_ROOT} --cpp_out ${CMAKE_CURRENT_BINARY_DIR}
          grpc/health/v1/health.proto
  DEPENDS ${PROJECT_SOURCE_DIR}/proto/karat/v1/service.proto
  VERBATIM)
add_library(karat_grpc_stubs STATIC ${service}.cc ${health}.cc)
target_include_directories(karat_grpc_stubs SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(karat_grpc_stubs PUBLIC karat_proto_service karat_grpc_archives)
set_target_properties(karat_grpc_stubs PROPERTIES UNITY_BUILD OFF)

karat_library(grpc
  SOURCES arrival.cpp batch_stream.cpp call_watch.cpp frames_stream.cpp guard.cpp health.cpp server.cpp service.cpp
          status.cpp wire.cpp
  PUBLIC karat_face karat_grpc_stubs
  PRIVATE karat_message)
