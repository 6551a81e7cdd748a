find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
karat_library(draw
  SOURCES binning.cpp depth_maker.cpp digest.cpp shape_blocks.cpp shape_maker.cpp side_store.cpp
  PUBLIC karat_base)
target_include_directories(karat_draw SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
karat_simd_sources(shape_blocks.cpp)
# Both sides of a branch may then be worked out, as vectors must. No result changes.
set_source_files_properties(shape_blocks.cpp PROPERTIES COMPILE_OPTIONS -fno-trapping-math)

# karat_row_hash(name flags...) builds the function hashRow<name> of row_hash.h.
function(karat_row_hash name)
  add_library(karat_row_hash_${name} OBJECT row_hash.cpp)
  target_link_libraries(karat_row_hash_${name} PRIVATE karat_options)
  target_include_directories(karat_row_hash_${name} SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
  target_compile_definitions(karat_row_hash_${name} PRIVATE KARAT_ROW_HASH=hashRow${name})
  target_compile_options(karat_row_hash_${name} PRIVATE ${ARGN})
  target_sources(karat_draw PRIVATE $<TARGET_OBJECTS:karat_row_hash_${name}>)
endfunction()
karat_row_hash(Anywhere)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  karat_row_hash(WithAvx2 -mavx2)
  karat_row_hash(WithAvx512 -mavx512f)
endif()
