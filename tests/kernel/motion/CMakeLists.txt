karat_archives(gif webp webpdemux)

karat_test(motion
  SOURCES animation_file_test.cpp decoration_test.cpp frames_test.cpp graph_test.cpp keyframe_test.cpp playback.cpp
  LIBRARIES karat_animation karat_grpc karat_test_program karat_test_scenes archive::gif archive::webpdemux
            archive::webp)
