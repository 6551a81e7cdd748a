karat_library(test_support
  SOURCES files.cpp
  PUBLIC karat_base GTest::gmock)

# Apart from the rest, so that only tests of the program wait for it to be built.
karat_library(test_program SOURCES program.cpp PUBLIC karat_test_support)
target_compile_definitions(karat_test_program PRIVATE KARAT_PROGRAM="$<TARGET_FILE:karat>")
add_dependencies(karat_test_program karat)

karat_library(test_scenes
  SOURCES random_decor.cpp random_look.cpp random_overlay.cpp random_scene.cpp random_world.cpp scenes.cpp workloads.cpp
  PUBLIC karat_scene karat_cpu karat_image karat_message)

karat_library(test_requests
  SOURCES bad_scenes.cpp requests.cpp
  PUBLIC karat_draw karat_proto_service)

karat_library(test_calls SOURCES calls.cpp PUBLIC karat_grpc_stubs)

pkg_check_modules(CAIRO REQUIRED IMPORTED_TARGET cairo)
karat_library(test_cairo
  SOURCES cairo_paths.cpp
  PUBLIC karat_draw karat_colour karat_proto_scene PkgConfig::CAIRO)

# karat_script_test(name script) runs a Python script on the program. It may import this folder's modules, and
# skips by exiting with 77.
function(karat_script_test name script)
  find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
  add_test(NAME ${name}
           COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${script} $<TARGET_FILE:karat> -v)
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77
                                          ENVIRONMENT PYTHONPATH=${CMAKE_CURRENT_FUNCTION_LIST_DIR})
endfunction()
