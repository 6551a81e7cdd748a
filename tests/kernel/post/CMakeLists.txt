karat_test(post
  SOURCES files_test.cpp light_test.cpp post_test.cpp supersample_test.cpp
  LIBRARIES karat_test_scenes karat_compare karat_scene_background)
