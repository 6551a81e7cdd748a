find_package(benchmark REQUIRED)

add_subdirectory(image)
add_subdirectory(render)
add_subdirectory(scan)
add_subdirectory(service)
add_subdirectory(check)
add_subdirectory(message)
add_subdirectory(cells)
