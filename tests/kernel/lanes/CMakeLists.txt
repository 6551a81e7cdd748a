# It needs neither gRPC nor OpenImageIO, so it is small enough to copy to a host with a real GPU.
karat_test(lanes
  SOURCES gpu_fixture.cpp gpu_test.cpp math_test.cpp parity_test.cpp spirv_test.cpp tally_test.cpp
  LIBRARIES karat_test_cells karat_test_scenes karat_gpu karat_scan)
# It takes the root of every float from 1 to 4.
set_source_files_properties(math_test.cpp PROPERTIES COMPILE_OPTIONS -O2 SKIP_PRECOMPILE_HEADERS ON
                                                     SKIP_UNITY_BUILD_INCLUSION ON)
