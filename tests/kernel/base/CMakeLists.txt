karat_test(base SOURCES base_test.cpp LIBRARIES karat_base)
