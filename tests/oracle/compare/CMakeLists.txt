karat_test(compare SOURCES exact_test.cpp limits_test.cpp metrics_test.cpp LIBRARIES karat_compare karat_image_fixtures)
