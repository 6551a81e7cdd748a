# CPack reads this once for each kind of package.

list(GET CPACK_INSTALL_CMAKE_PROJECTS 0 build_folder)
if(CPACK_GENERATOR STREQUAL TGZ)
  list(APPEND CPACK_INSTALL_CMAKE_PROJECTS ${build_folder} karat bundled /)
else()
  execute_process(COMMAND ${CMAKE_CURRENT_LIST_DIR}/libraries.sh depends ${build_folder}
                  OUTPUT_VARIABLE CPACK_DEBIAN_PACKAGE_DEPENDS OUTPUT_STRIP_TRAILING_WHITESPACE
                  COMMAND_ERROR_IS_FATAL ANY)
endif()
