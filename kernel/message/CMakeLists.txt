find_package(simdjson REQUIRED)
karat_library(message
  SOURCES asset_files.cpp field_path.cpp files.cpp json_strings.cpp json_text.cpp read_binary.cpp read_json.cpp
          text_value.cpp write.cpp
  PUBLIC karat_base karat_proto_scene
  PRIVATE simdjson::simdjson)
