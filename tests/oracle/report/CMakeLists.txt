find_package(pugixml REQUIRED)
karat_test(report SOURCES text_reports_test.cpp LIBRARIES karat_message karat_report pugixml::pugixml)

find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
add_test(NAME ReportPageInChromium
         COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/page_test.py $<TARGET_FILE:karat> -v)
set_tests_properties(ReportPageInChromium PROPERTIES SKIP_RETURN_CODE 77)
