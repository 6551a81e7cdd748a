# It needs neither gRPC nor OpenImageIO, so it is small enough to copy to a host with a real GPU.
karat_test(lanes
  SOURCES gpu_fixture.cpp gpu_test.cpp parity_test.cpp spirv_test.cpp
  LIBRARIES karat_test_cells karat_test_scenes karat_gpu)
