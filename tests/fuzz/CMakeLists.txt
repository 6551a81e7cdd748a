karat_library(fuzz_targets SOURCES mutate.cpp targets.cpp PUBLIC karat_cpu karat_message karat_scene)

pkg_check_modules(FUZZ_LIBRARIES REQUIRED IMPORTED_TARGET harfbuzz-subset zlib)
add_executable(fuzz_seeds seeds.cpp)
target_link_libraries(fuzz_seeds PRIVATE karat_asset_fixtures karat_test_scenes karat_text PkgConfig::FUZZ_LIBRARIES)
target_compile_options(fuzz_seeds PRIVATE -O0)

if(NOT KARAT_LIBFUZZER)
  return()
endif()

# The coverage of generated code and of the mutator would only fill the corpus with noise.
foreach(target karat_proto_provenance karat_proto_scene)
  target_compile_options(${target} PRIVATE -O0 -fno-sanitize=all)
endforeach()
target_compile_options(karat_fuzz_targets PRIVATE -fno-sanitize=fuzzer-no-link)
# Checks of pointers keep vectors out of registers, and Clang then takes many minutes over each file.
target_compile_options(karat_cpu PRIVATE -fno-sanitize=alignment,pointer-overflow -fno-sanitize-coverage=trace-cmp)

foreach(stage Validation Lowering Rendering)
  string(TOLOWER ${stage}_fuzzer name)
  add_executable(${name} fuzzer.cpp)
  target_compile_definitions(${name} PRIVATE KARAT_FUZZ_TARGET=fuzz${stage})
  target_compile_options(${name} PRIVATE -fno-sanitize=fuzzer-no-link)
  target_link_libraries(${name} PRIVATE karat_fuzz_targets karat_metered_heap PkgConfig::FUZZ_LIBRARIES)
  # The sanitizers' C++ library has an operator new of its own.
  target_link_options(${name} PRIVATE -fsanitize=fuzzer -fno-sanitize-link-c++-runtime)
endforeach()
