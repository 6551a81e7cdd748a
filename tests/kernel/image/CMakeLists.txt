pkg_check_modules(IMAGE_TEST_LIBRARIES REQUIRED IMPORTED_TARGET lcms2 libcrypto spng zlib)

# A library, so that it is optimised, and so that the tests of comparing can make the same files.
karat_library(image_fixtures
  SOURCES fixtures.cpp
  PUBLIC karat_image karat_test_support PkgConfig::IMAGE_TEST_LIBRARIES)
karat_test(image SOURCES deflate_test.cpp formats_test.cpp png_fuzz_test.cpp png_test.cpp LIBRARIES karat_image_fixtures)
