add_subdirectory(engine)
add_subdirectory(grpc)
add_subdirectory(host)
add_subdirectory(memory)
