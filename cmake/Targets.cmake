# How every target of the project is declared.

# The same objects make the program and the client library, which is shared. A project that builds Karat as
# a part of itself passes its flags down, and fast math among them would move pixels.
add_compile_options(-fPIC -fno-semantic-interposition -fno-fast-math)
# A char is unsigned on Arm and others, and text must parse alike everywhere.
if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  add_compile_options(-fsigned-char)
endif()

add_library(karat_options INTERFACE)
target_include_directories(karat_options INTERFACE ${PROJECT_SOURCE_DIR})
# A fused multiply-add rounds once where the GPU lane rounds twice, so contraction stays off everywhere.
target_compile_options(karat_options INTERFACE -ffp-contract=off -fno-math-errno -Wall -Wextra -Wshadow
                                               -Wno-missing-field-initializers)

# Parsing these headers is half of most files' compile time, so each set is parsed once. GCC reuses a parsed
# header only at the optimisation level that it was made with.
function(karat_precompiled name)
  file(CONFIGURE OUTPUT ${name}.cpp CONTENT "")
  add_library(${name} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
  target_link_libraries(${name} PRIVATE karat_options fmt::fmt)
  target_precompile_headers(${name} PRIVATE
    <algorithm> <array> <atomic> <chrono> <cmath> <filesystem> <functional> <map> <memory> <mutex> <optional>
    <span> <string> <thread> <vector> <fmt/format.h> <google/protobuf/generated_enum_reflection.h>
    <google/protobuf/map_field_inl.h> <google/protobuf/message.h> ${ARGN})
endfunction()
karat_precompiled(karat_headers)

# karat_library(name SOURCES ... [PUBLIC libraries...] [PRIVATE libraries...]) declares karat_<name>.
function(karat_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PUBLIC;PRIVATE")
  add_library(karat_${name} STATIC ${arg_SOURCES})
  target_link_libraries(karat_${name} PUBLIC karat_options ${arg_PUBLIC} PRIVATE ${arg_PRIVATE} fmt::fmt)
  target_precompile_headers(karat_${name} REUSE_FROM karat_headers)
endfunction()

# karat_simd_sources(files...) marks files that Highway compiles once for each instruction set. They include
# themselves, so they cannot join a unity build.
function(karat_simd_sources)
  set_source_files_properties(${ARGN} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON)
endfunction()

# karat_test(name SOURCES ... LIBRARIES ...) declares the GoogleTest program <name>_test.
function(karat_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name}_test ${arg_SOURCES})
  target_link_libraries(${name}_test PRIVATE karat_test_support ${arg_LIBRARIES} GTest::gmock_main)
  # Optimising test bodies would double the time of a clean build and gain nothing.
  target_compile_options(${name}_test PRIVATE -O0)
  target_precompile_headers(${name}_test REUSE_FROM karat_test_headers)
  gtest_discover_tests(${name}_test DISCOVERY_MODE PRE_TEST)
endfunction()
