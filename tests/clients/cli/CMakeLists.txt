karat_test(cli
  SOURCES
    asset_commands_test.cpp
    bad_input_test.cpp
    cell_commands_test.cpp
    commands_test.cpp
    compare_command_test.cpp
    golden_commands_test.cpp
    nesting_test.cpp
    process_test.cpp
    serve_test.cpp
    svg_commands_test.cpp
  LIBRARIES karat_asset_fixtures karat_image karat_message karat_proto_matrix karat_test_program karat_test_requests)
target_compile_definitions(cli_test PRIVATE KARAT_SVG_SAMPLES="${PROJECT_SOURCE_DIR}/goldens/svg")
