pkg_check_modules(MICROHTTPD REQUIRED libmicrohttpd)
karat_archives(crypto)

karat_library(net
  SOURCES address.cpp http_server.cpp microhttpd.cpp secret.cpp tls.cpp
  PRIVATE karat_base archive::crypto ${CMAKE_DL_LIBS})
target_include_directories(karat_net SYSTEM PRIVATE ${MICROHTTPD_INCLUDE_DIRS})
