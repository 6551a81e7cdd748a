# Links bin/karat so that it starts with no shared C++ library, which saves a quarter of a thumbnail's time.

add_library(karat_late_module MODULE late_module.cpp
  "$<FILTER:$<TARGET_OBJECTS:karat_base>,INCLUDE,/thread_pool[.]>"
  "$<FILTER:$<TARGET_OBJECTS:karat_cells>,INCLUDE,/symbol_map[.]>"
  "$<FILTER:$<TARGET_OBJECTS:karat_message>,INCLUDE,/(json_strings|read_json)[.]>")
add_dependencies(karat_late_module karat_base karat_cells karat_message)
find_package(simdjson REQUIRED)
target_link_libraries(karat_late_module PRIVATE karat_options fmt::fmt simdjson::simdjson TBB::tbb)
# It calls its own functions, not the program's stand-ins.
target_link_options(karat_late_module PRIVATE LINKER:-Bsymbolic)
set_target_properties(karat_late_module PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/karat)

# The module takes Karat's and Protobuf's code from the program, which exports just what it needs.
set(exports ${CMAKE_CURRENT_BINARY_DIR}/exports.txt)
add_custom_command(
  OUTPUT ${exports}
  COMMAND ${CMAKE_NM} --dynamic --undefined-only $<TARGET_FILE:karat_late_module>
          | sed -nE "s/.* (_Z.*(5karat|8protobuf).*)/--undefined=\\1 --export-dynamic-symbol=\\1/p" > ${exports}
  DEPENDS karat_late_module
  VERBATIM)
add_custom_target(karat_late_exports DEPENDS ${exports})
add_dependencies(karat karat_late_exports)
set_property(TARGET karat APPEND PROPERTY LINK_DEPENDS ${exports})

target_sources(karat PRIVATE fmt_definitions.cpp late_calls.cpp late_schemas.cpp)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  target_sources(karat PRIVATE highway_targets.cpp)
endif()
# The compiler's own run-time library stays shared, so that exceptions can come out of modules. The
# program is aligned for huge pages, which quick_start.cpp asks for.
target_link_options(karat PRIVATE -static-libstdc++ LINKER:@${exports} LINKER:-z,max-page-size=0x200000
  LINKER:--wrap=_ZN6google8protobuf8internal20AddDescriptorsRunnerC1EPKNS1_15DescriptorTableE)
