pkg_check_modules(ASSET_TEST_LIBRARIES REQUIRED IMPORTED_TARGET lcms2 libjpeg libwebp libwebpmux)

karat_library(asset_fixtures
  SOURCES image_files.cpp
  PUBLIC karat_asset karat_image_fixtures
  PRIVATE PkgConfig::ASSET_TEST_LIBRARIES)
karat_test(asset
  SOURCES decode_test.cpp image_item_test.cpp minify_test.cpp scene_assets_test.cpp
  LIBRARIES karat_asset_fixtures karat_test_scenes)
