add_executable(planted_race planted_race.cpp)
target_link_libraries(planted_race PRIVATE karat_base)

if(KARAT_THREAD_SANITIZER)
  target_compile_options(archive::protobuf INTERFACE -include ${CMAKE_CURRENT_SOURCE_DIR}/protobuf_layout.h)
  add_library(grpc_order OBJECT grpc_order.cpp)
  target_link_libraries(karat_grpc_archives INTERFACE grpc_order $<TARGET_OBJECTS:grpc_order>)
endif()
