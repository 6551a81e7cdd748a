find_package(CLI11 REQUIRED)

add_library(karat_commands OBJECT
  ansi_output.cpp
  approve_command.cpp
  arguments.cpp
  bench_command.cpp
  check_command.cpp
  command.cpp
  compare_command.cpp
  convert_command.cpp
  frame_range.cpp
  import_flags.cpp
  info_command.cpp
  init_command.cpp
  main.cpp
  merge_command.cpp
  pick_command.cpp
  picture_file.cpp
  progress.cpp
  render_command.cpp
  render_frames.cpp
  review_command.cpp
  scan_command.cpp
  scan_text.cpp
  scene_arguments.cpp
  start/quick_start.cpp
  terminal.cpp
  tests_option.cpp
  tolerance_flags.cpp
  warnings.cpp
)
target_link_libraries(karat_commands PUBLIC
  CLI11::CLI11
  karat_client
  karat_compare
  karat_import
  karat_matrix
  karat_message
  karat_report
  karat_scene
)
target_precompile_headers(karat_commands REUSE_FROM karat_headers)
# CLI11 takes the optimiser many seconds, and runs once.
set_source_files_properties(arguments.cpp PROPERTIES COMPILE_OPTIONS -O1)

# network.h says why there are two programs.
add_executable(karat network_elsewhere.cpp)
add_executable(karat_networked health_command.cpp network_linked.cpp serve_command.cpp)
# The C++ library comes first, because the loader looks up most of its symbols in it, and in this order.
target_link_libraries(karat_networked PRIVATE stdc++ karat_grpc karat_host karat_metered_heap)
set_target_properties(karat_networked PROPERTIES OUTPUT_NAME karat RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec)
add_dependencies(karat karat_networked)

foreach(program IN ITEMS karat karat_networked)
  target_link_libraries(${program} PRIVATE karat_commands)
  target_precompile_headers(${program} REUSE_FROM karat_headers)
  # Code that runs at every start then lies together, and code for errors apart, so that fewer pages are mapped.
  target_link_options(${program} PRIVATE LINKER:--gc-sections,--as-needed,-z,keep-text-section-prefix)
endforeach()

# The sanitizers need the shared C++ library, and a unity build has no objects to choose from.
if(NOT CMAKE_UNITY_BUILD)
  add_subdirectory(start)
endif()
