pkg_check_modules(LOADED_LATE REQUIRED lcms2 libisal spng)

karat_archives(deflate jpeg webp)
karat_library(image
  SOURCES adler.cpp colour_profile.cpp deflate.cpp encode.cpp exr_text.cpp formats.cpp huffman.cpp image.cpp
          inflate.cpp module_loader.cpp pixel_repeats.cpp png_band.cpp png_file.cpp png_filters.cpp png_inflater.cpp
          png_readers.cpp png_unfilter.cpp png_writer.cpp samples.cpp screening.cpp web_formats.cpp
  PUBLIC karat_draw
  PRIVATE archive::deflate archive::jpeg archive::webp ${CMAKE_DL_LIBS})
# ISA-L, Little CMS and libspng are loaded on first use, so only their headers are needed.
target_include_directories(karat_image SYSTEM PUBLIC ${LOADED_LATE_INCLUDE_DIRS})
karat_simd_sources(adler.cpp deflate.cpp pixel_repeats.cpp png_filters.cpp png_unfilter.cpp)

add_subdirectory(module)
add_dependencies(karat_image karat_image_module)
