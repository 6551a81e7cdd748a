karat_test(draw SOURCES digest_test.cpp LIBRARIES karat_draw)
