karat_test(camera
  SOURCES camera_test.cpp depth_test.cpp pick_test.cpp
  LIBRARIES karat_test_scenes karat_pick karat_scan)
