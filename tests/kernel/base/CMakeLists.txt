karat_test(base SOURCES base_test.cpp portable_math_test.cpp LIBRARIES karat_base)
