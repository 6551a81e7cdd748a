karat_test(colour SOURCES colour_test.cpp LIBRARIES karat_colour)
