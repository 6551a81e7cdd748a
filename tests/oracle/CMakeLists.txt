add_subdirectory(compare)
add_subdirectory(scan)
add_subdirectory(golden)
add_subdirectory(matrix)
