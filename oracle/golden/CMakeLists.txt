karat_library(golden
  SOURCES approve.cpp folder_lock.cpp golden_folder.cpp output_folder.cpp paths.cpp test_evidence.cpp
          vanished.cpp
  PUBLIC karat_base karat_proto_matrix
  PRIVATE karat_compare karat_image karat_message)
target_include_directories(karat_golden SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
