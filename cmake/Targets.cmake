# How every target of the project is declared.

add_library(karat_options INTERFACE)
target_include_directories(karat_options INTERFACE ${PROJECT_SOURCE_DIR})
# A fused multiply-add rounds once where the GPU lane rounds twice, so contraction stays off everywhere.
target_compile_options(karat_options INTERFACE -ffp-contract=off -fno-math-errno -Wall -Wextra -Wshadow
                                               -Wno-missing-field-initializers)

# karat_library(name SOURCES ... [PUBLIC libraries...] [PRIVATE libraries...]) declares karat_<name>.
function(karat_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PUBLIC;PRIVATE")
  add_library(karat_${name} STATIC ${arg_SOURCES})
  target_link_libraries(karat_${name} PUBLIC karat_options ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()

# karat_simd_sources(files...) marks files that Highway compiles once for each instruction set. They include
# themselves, so they cannot join a unity build.
function(karat_simd_sources)
  set_source_files_properties(${ARGN} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

# karat_test(name SOURCES ... LIBRARIES ...) declares the GoogleTest program <name>_test.
function(karat_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name}_test ${arg_SOURCES})
  target_link_libraries(${name}_test PRIVATE karat_test_support ${arg_LIBRARIES} GTest::gmock_main)
  # Optimising test bodies would double the time of a clean build and gain nothing.
  target_compile_options(${name}_test PRIVATE -O0)
  gtest_discover_tests(${name}_test DISCOVERY_MODE PRE_TEST)
endfunction()
