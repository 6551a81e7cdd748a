# gRPC and all that it needs, as static archives. As shared libraries they would add several times a
# thumbnail's drawing time to every start of the program.

pkg_check_modules(GRPC REQUIRED grpc++)
find_program(GRPC_CPP_PLUGIN grpc_cpp_plugin REQUIRED)
find_path(GRPC_HEALTH_PROTO_ROOT grpc/health/v1/health.proto PATH_SUFFIXES share/grpc-proto REQUIRED)

set(names grpc++_reflection ${GRPC_LIBRARIES})
list(REMOVE_DUPLICATES names)
list(REMOVE_ITEM names atomic rt)
list(TRANSFORM names REPLACE "(.+)" "-l:lib\\1.a" OUTPUT_VARIABLE archives)
list(TRANSFORM names PREPEND -l OUTPUT_VARIABLE libraries)

# pkg-config's order does not suit a linker that reads each archive once.
list(JOIN archives "," archives)
list(JOIN libraries "," libraries)
karat_linked_by_kind(grpc "-Wl,--start-group,${archives},--end-group" "-Wl,${libraries}")

add_library(karat_grpc_archives INTERFACE)
target_link_libraries(karat_grpc_archives INTERFACE archive::grpc archive::protobuf Threads::Threads ${CMAKE_DL_LIBS})
