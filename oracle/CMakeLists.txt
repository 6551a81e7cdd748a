add_subdirectory(compare)
add_subdirectory(scan)
