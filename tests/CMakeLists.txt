find_package(GTest REQUIRED)
include(GoogleTest)

karat_precompiled(karat_test_headers <gmock/gmock.h> <gtest/gtest.h>)
target_link_libraries(karat_test_headers PRIVATE GTest::gmock)
target_compile_options(karat_test_headers PRIVATE -O0)

add_subdirectory(support)
add_subdirectory(kernel)
add_subdirectory(oracle)
add_subdirectory(bench)
add_subdirectory(server)
add_subdirectory(clients)
add_subdirectory(fuzz)
add_subdirectory(load)
add_subdirectory(threads)

# The project's own goldens, on both lanes. A failure leaves its report in the build folder's karat-out.
add_test(NAME goldens
  COMMAND karat check goldens/matrix.json --goldens goldens/pictures --prove --server ""
          --out ${PROJECT_BINARY_DIR}/karat-out
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
