# karat_messages(name PROTOS ... [PUBLIC libraries...]) compiles files of karat/v1/ into karat_<name>.
function(karat_messages name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "PROTOS;PUBLIC")
  foreach(proto IN LISTS arg_PROTOS)
    set(stem ${CMAKE_CURRENT_BINARY_DIR}/karat/v1/${proto})
    add_custom_command(
      OUTPUT ${stem}.pb.cc ${stem}.pb.h
      COMMAND protobuf::protoc -I ${CMAKE_CURRENT_SOURCE_DIR} --cpp_out ${CMAKE_CURRENT_BINARY_DIR}
              karat/v1/${proto}.proto
      DEPENDS karat/v1/${proto}.proto
      VERBATIM)
    list(APPEND sources ${stem}.pb.cc)
  endforeach()
  add_library(karat_${name} STATIC ${sources})
  target_include_directories(karat_${name} SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(karat_${name} PUBLIC archive::protobuf ${arg_PUBLIC})
  # Generated files define file-local names that clash in a unity build.
  set_target_properties(karat_${name} PROPERTIES UNITY_BUILD OFF)
endfunction()

karat_messages(proto_scene PROTOS camera cell_style cells decor import motion post scene widgets)
karat_messages(proto_provenance PROTOS provenance)
karat_messages(proto_scan PROTOS scan)
karat_messages(proto_compare PROTOS compare PUBLIC karat_proto_scene)
karat_messages(proto_service PROTOS service
               PUBLIC karat_proto_compare karat_proto_provenance karat_proto_scan karat_proto_scene)
karat_messages(proto_matrix PROTOS matrix PUBLIC karat_proto_compare karat_proto_provenance karat_proto_scan)
