add_subdirectory(cli)
add_subdirectory(client)
add_subdirectory(cpp)
add_subdirectory(python)
