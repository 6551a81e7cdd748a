add_subdirectory(base)
add_subdirectory(draw)
add_subdirectory(scene)
add_subdirectory(message)
