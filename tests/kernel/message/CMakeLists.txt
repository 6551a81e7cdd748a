karat_test(message SOURCES any_message_test.cpp read_test.cpp write_test.cpp LIBRARIES karat_message)
