add_subdirectory(base)
add_subdirectory(colour)
add_subdirectory(message)
