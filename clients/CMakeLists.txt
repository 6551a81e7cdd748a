add_subdirectory(client)
add_subdirectory(cli)
add_subdirectory(cpp)
target_sources(karat PRIVATE cli/tests_option.cpp)
