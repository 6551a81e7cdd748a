pkg_check_modules(HARFBUZZ REQUIRED harfbuzz>=4)
pkg_check_modules(FRIBIDI REQUIRED fribidi)
pkg_check_modules(UNIBREAK REQUIRED libunibreak)
karat_archives(fribidi utf8proc)

karat_library(text
  SOURCES coverage_strip.cpp fallback.cpp font.cpp font_file.cpp font_store.cpp harfbuzz.cpp itemise.cpp
          layout.cpp lettering.cpp shaping.cpp stamps.cpp tracing.cpp wrapping.cpp
  PUBLIC karat_outline
  PRIVATE karat_asset archive::fribidi archive::utf8proc ${CMAKE_DL_LIBS})
# HarfBuzz and libunibreak are loaded on first use, so only their headers are needed here.
target_include_directories(karat_text SYSTEM PUBLIC ${HARFBUZZ_INCLUDE_DIRS} PRIVATE ${FRIBIDI_INCLUDE_DIRS}
                                                                           ${UNIBREAK_INCLUDE_DIRS})
file(REAL_PATH ${UNIBREAK_LINK_LIBRARIES} unibreak)
string(REGEX MATCH "libunibreak[.]so[.][0-9]+" unibreak ${unibreak})
set_source_files_properties(wrapping.cpp PROPERTIES COMPILE_DEFINITIONS KARAT_UNIBREAK_FILE="${unibreak}")
# The number that libunibreak 1.1 gives at run time is that of its forerunner.
set_source_files_properties(layout.cpp PROPERTIES COMPILE_DEFINITIONS KARAT_UNIBREAK_VERSION="${UNIBREAK_VERSION}")
