# Shared, so that those who use it need none of the engine's dependencies to compile or link.
add_library(karat_cpp SHARED canvas_scene.cpp frame.cpp golden.cpp renderer.cpp)
target_link_libraries(karat_cpp PRIVATE karat_client karat_compare karat_golden karat_import karat_message)
target_precompile_headers(karat_cpp REUSE_FROM karat_headers)
target_include_directories(karat_cpp INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                                               $<INSTALL_INTERFACE:include>)
target_compile_features(karat_cpp INTERFACE cxx_std_17)
target_link_options(karat_cpp PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map
                                      LINKER:--as-needed LINKER:--no-undefined)
set_target_properties(karat_cpp PROPERTIES
  OUTPUT_NAME karat
  EXPORT_NAME karat
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
add_library(karat::karat ALIAS karat_cpp)
