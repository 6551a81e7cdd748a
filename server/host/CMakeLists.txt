pkg_check_modules(PROMETHEUS REQUIRED IMPORTED_TARGET prometheus-cpp-core)

karat_library(host
  SOURCES host.cpp log.cpp metrics.cpp
  PUBLIC karat_face
  PRIVATE karat_grpc karat_http karat_message PkgConfig::PROMETHEUS)
