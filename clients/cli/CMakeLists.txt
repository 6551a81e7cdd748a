find_package(CLI11 REQUIRED)

add_executable(karat
  approve_command.cpp
  arguments.cpp
  bench_command.cpp
  check_command.cpp
  command.cpp
  compare_command.cpp
  convert_command.cpp
  frame_range.cpp
  health_command.cpp
  import_flags.cpp
  info_command.cpp
  init_command.cpp
  main.cpp
  merge_command.cpp
  pick_command.cpp
  picture_file.cpp
  progress.cpp
  quick_start.cpp
  render_command.cpp
  render_frames.cpp
  review_command.cpp
  scan_command.cpp
  scan_text.cpp
  scene_arguments.cpp
  serve_command.cpp
  terminal.cpp
  tolerance_flags.cpp
  warnings.cpp
)
target_link_libraries(karat PRIVATE
  CLI11::CLI11
  karat_client
  karat_compare
  karat_grpc
  karat_host
  karat_import
  karat_matrix
  karat_message
  karat_metered_heap
  karat_report
)
target_precompile_headers(karat REUSE_FROM karat_headers)
# CLI11 takes the optimiser many seconds, and runs once.
set_source_files_properties(arguments.cpp PROPERTIES COMPILE_OPTIONS -O1)
# Code that runs at every start then lies together, and code for errors apart, so that fewer pages are mapped.
target_link_options(karat PRIVATE LINKER:--gc-sections,--as-needed,-z,keep-text-section-prefix)
