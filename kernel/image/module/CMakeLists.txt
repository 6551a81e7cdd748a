pkg_check_modules(MODULE_LIBRARIES REQUIRED IMPORTED_TARGET OpenImageIO libwebp libwebpdemux)

add_library(karat_image_module MODULE module.cpp oiio_codec.cpp webp_codec.cpp)
target_link_libraries(karat_image_module PRIVATE karat_options fmt::fmt PkgConfig::MODULE_LIBRARIES)
# Programs look for it in ../lib/karat, in the build tree and once installed alike. It only forwards calls, so
# one translation unit at -O1 saves reading OpenImageIO's headers twice and loses nothing.
set_target_properties(karat_image_module PROPERTIES
  PREFIX ""
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/karat
  UNITY_BUILD ON)
target_compile_options(karat_image_module PRIVATE -O1)
