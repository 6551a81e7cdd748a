# These run `karat serve` as its users do.
karat_script_test(ServerAccess access_test.py)
karat_script_test(ServerFarm farm_test.py)
karat_script_test(ServerHttp http_test.py)
karat_script_test(ServerOperation operation_test.py)
karat_script_test(PlaygroundInChromium playground_test.py)

# Under the sanitizers, a far lighter scene is slow enough.
if(CMAKE_BUILD_TYPE STREQUAL "Sanitize")
  set_property(TEST ServerFarm APPEND PROPERTY ENVIRONMENT FARM_DISCS=3)
endif()
