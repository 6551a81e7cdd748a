# Finds the libraries that several folders use. All come from the distribution; nothing is downloaded.

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(TBB REQUIRED)

# Protobuf is linked statically, because resolving its symbols would cost more than drawing a thumbnail.
set(Protobuf_USE_STATIC_LIBS ON)
find_package(Protobuf REQUIRED)
