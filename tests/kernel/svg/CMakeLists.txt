find_package(ZLIB REQUIRED)
karat_library(test_svg SOURCES svg_pictures.cpp PUBLIC karat_import karat_svg karat_test_scenes)
karat_test(svg SOURCES document_test.cpp drawing_test.cpp fuzz_test.cpp suite_test.cpp
           LIBRARIES karat_test_svg karat_text ZLIB::ZLIB)
target_compile_definitions(svg_test PRIVATE KARAT_SVG_SAMPLES="${PROJECT_SOURCE_DIR}/goldens/svg")
