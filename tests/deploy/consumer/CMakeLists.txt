# A user's project. With KARAT_GIT it fetches Karat from there, and otherwise finds an installed one.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 17)

if(KARAT_GIT)
  include(FetchContent)
  FetchContent_Declare(karat GIT_REPOSITORY ${KARAT_GIT} GIT_TAG ${KARAT_TAG})
  FetchContent_MakeAvailable(karat)
else()
  find_package(karat 0.1 REQUIRED)
endif()

find_package(GTest REQUIRED)
add_executable(consumer_test consumer_test.cpp)
target_link_libraries(consumer_test PRIVATE karat::karat GTest::gmock_main)
target_compile_options(consumer_test PRIVATE -Wall -Wextra -Wpedantic -Werror)
