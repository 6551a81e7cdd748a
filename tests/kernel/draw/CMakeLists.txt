karat_test(draw SOURCES digest_test.cpp shape_blocks_test.cpp LIBRARIES karat_draw)
