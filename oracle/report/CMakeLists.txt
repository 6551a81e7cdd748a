# The page is compiled in, so that the program needs no files beside it. Each script uses those before it.
set(scripts model.js pixels.js readout.js painter.js viewer.js grid.js details.js approval.js main.js)
list(TRANSFORM scripts PREPEND page/)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page/report.html page/report.css ${scripts})
set(script "")
foreach(file IN LISTS scripts)
  file(READ ${file} text)
  string(APPEND script "${text}\n")
endforeach()
file(READ page/report.css style)
file(READ page/report.html skeleton)
file(CONFIGURE OUTPUT report_page.inc CONTENT "R\"karat_page(${skeleton})karat_page\"" @ONLY)

karat_library(report
  SOURCES junit.cpp markdown.cpp nornir.cpp page.cpp reports.cpp review.cpp terminal.cpp wording.cpp
  PUBLIC karat_golden karat_net karat_proto_matrix
  PRIVATE karat_base karat_message)
target_include_directories(karat_report PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
