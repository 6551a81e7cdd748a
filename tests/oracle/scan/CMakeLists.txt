pkg_check_modules(SCAN_FIXTURES REQUIRED IMPORTED_TARGET cairo fontconfig)
# A library, so that it is optimised, and so that the benchmark can draw the same pictures.
karat_library(scan_fixtures
  SOURCES pictures.cpp reference.cpp
  PUBLIC karat_scan PkgConfig::SCAN_FIXTURES)
karat_test(scan
  SOURCES parity_test.cpp scan_test.cpp scene_test.cpp spoke_test.cpp
  LIBRARIES karat_scan_fixtures karat_test_scenes)
