find_package(pugixml REQUIRED)
karat_test(report SOURCES text_reports_test.cpp LIBRARIES karat_message karat_report pugixml::pugixml)

karat_script_test(ReportPageInChromium page_test.py)
