cmake_minimum_required(VERSION 3.25)
project(karat VERSION 0.1.0 LANGUAGES CXX)

option(KARAT_BUILD_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(KARAT_INSTALL "Install Karat's files" ${PROJECT_IS_TOP_LEVEL})

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# A project that fetches Karat does not mean to debug it, and unoptimised it is many times slower.
if(NOT PROJECT_IS_TOP_LEVEL)
  add_compile_options("$<$<NOT:$<CONFIG:Release>>:-O3;-DNDEBUG>")
endif()

include(cmake/Dependencies.cmake)
include(cmake/Grpc.cmake)
include(cmake/Targets.cmake)

add_subdirectory(proto)
add_subdirectory(kernel)
add_subdirectory(oracle)
add_subdirectory(server)
add_subdirectory(clients)

if(KARAT_INSTALL)
  include(cmake/Install.cmake)
  if(PROJECT_IS_TOP_LEVEL)
    include(cmake/Package.cmake)
  endif()
endif()

if(KARAT_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
