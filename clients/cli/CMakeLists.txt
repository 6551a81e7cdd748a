find_package(CLI11 REQUIRED)

add_executable(karat EXCLUDE_FROM_ALL
  arguments.cpp
  command.cpp
  main.cpp
  terminal.cpp
)
target_link_libraries(karat PRIVATE
  CLI11::CLI11
  karat_client
  karat_message
)
target_compile_definitions(karat PRIVATE KARAT_VERSION="${PROJECT_VERSION}")
# CLI11 takes the optimiser many seconds, and runs once.
set_source_files_properties(arguments.cpp PROPERTIES COMPILE_OPTIONS -O1)
