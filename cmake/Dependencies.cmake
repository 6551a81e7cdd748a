# Finds the libraries that several folders use. All come from the distribution; nothing is downloaded.

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(TBB REQUIRED)
find_package(Protobuf REQUIRED)

# karat_linked_by_kind(name static shared) declares archive::<name>. Programs link it statically, because each
# shared library adds to every start, and Protobuf's alone costs more than drawing a thumbnail. The client library
# cannot, since a distribution's archives are not position-independent.
function(karat_linked_by_kind name static shared)
  set(is_shared "$<STREQUAL:$<TARGET_PROPERTY:TYPE>,SHARED_LIBRARY>")
  # ThreadSanitizer can tell other people's code from Karat's only by the library that it lies in.
  if(KARAT_THREAD_SANITIZER)
    set(is_shared 1)
  endif()
  add_library(archive::${name} INTERFACE IMPORTED GLOBAL)
  target_link_libraries(archive::${name} INTERFACE "$<$<NOT:${is_shared}>:${static}>" "$<${is_shared}:${shared}>")
endfunction()

# karat_archives(names...) does so for each lib<name>.a.
function(karat_archives)
  foreach(name IN LISTS ARGN)
    if(NOT TARGET archive::${name})
      find_library(KARAT_ARCHIVE_${name} lib${name}.a REQUIRED)
      find_library(KARAT_SHARED_${name} lib${name}.so REQUIRED)
      karat_linked_by_kind(${name} ${KARAT_ARCHIVE_${name}} ${KARAT_SHARED_${name}})
    endif()
  endforeach()
endfunction()

karat_archives(protobuf)
target_include_directories(archive::protobuf INTERFACE ${Protobuf_INCLUDE_DIRS})
