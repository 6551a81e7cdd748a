# The playground is compiled in, so that the program needs no files beside it.
set(parts playground/page.html playground/page.css playground/examples.js playground/page.js)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${parts})
file(READ playground/page.html skeleton)
file(READ playground/page.css style)
file(READ playground/examples.js examples)
file(READ playground/page.js script)
file(CONFIGURE OUTPUT playground.inc CONTENT "R\"karat_page(${skeleton})karat_page\"" @ONLY)

karat_library(http
  SOURCES http_face.cpp render_order.cpp render_upload.cpp responses.cpp
  PUBLIC karat_face
  PRIVATE karat_image karat_import karat_message)
target_include_directories(karat_http PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
