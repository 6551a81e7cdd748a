# What is installed. The program and the library find the module and the fonts from their own place, so the
# folders are fixed and the whole tree can be moved.

include(CMakePackageConfigHelpers)

install(TARGETS karat RUNTIME DESTINATION bin)
install(TARGETS karat_networked RUNTIME DESTINATION libexec)
install(TARGETS karat_image_module LIBRARY DESTINATION lib/karat)
if(TARGET karat_late_module)
  install(TARGETS karat_late_module LIBRARY DESTINATION lib/karat)
endif()
install(DIRECTORY proto/karat DESTINATION share/karat/proto)
# As they lie in a checkout, so that the manual's links and pictures work.
install(FILES README.md DESTINATION share/doc/karat)
install(DIRECTORY docs goldens proto DESTINATION share/doc/karat PATTERN CMakeLists.txt EXCLUDE)

install(TARGETS karat_cpp EXPORT karat LIBRARY DESTINATION lib)
install(DIRECTORY clients/cpp/include/karat DESTINATION include)
install(EXPORT karat NAMESPACE karat:: FILE karat-config.cmake DESTINATION lib/cmake/karat)
write_basic_package_version_file(karat-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/karat-config-version.cmake DESTINATION lib/cmake/karat)

# Distributions ship different releases of the default fonts, so each release of Karat carries its own. They are
# those in the program's own table.
file(READ kernel/text/font_store.h table)
string(REGEX MATCHALL "\"fonts-[^}]+" rows "${table}")
foreach(row IN LISTS rows)
  string(REGEX MATCHALL "[^\", \n]+" files "${row}")
  list(POP_FRONT files package folder)
  foreach(name IN LISTS files)
    file(REAL_PATH /usr/share/fonts/${folder}/${name} font)
    install(FILES ${font} DESTINATION share/karat/fonts RENAME ${name})
  endforeach()
  install(FILES /usr/share/doc/${package}/copyright DESTINATION share/karat/licenses RENAME ${package} OPTIONAL)
endforeach()

install(CODE "execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND \"${PROJECT_SOURCE_DIR}/cmake/libraries.sh\"
                              bundle \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}\")"
        COMPONENT bundled EXCLUDE_FROM_ALL)
