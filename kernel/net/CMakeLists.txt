pkg_check_modules(MICROHTTPD REQUIRED libmicrohttpd)

karat_library(net
  SOURCES address.cpp http_server.cpp microhttpd.cpp secret.cpp
  PRIVATE karat_base ${CMAKE_DL_LIBS})
target_include_directories(karat_net SYSTEM PRIVATE ${MICROHTTPD_INCLUDE_DIRS})
