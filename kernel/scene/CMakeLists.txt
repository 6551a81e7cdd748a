karat_library(colour SOURCES colour.cpp)

karat_library(scene
  SOURCES batches.cpp fields.cpp glow_stroke.cpp lower.cpp
    text/scene_fonts.cpp
    text/text_item.cpp
    vector/image_item.cpp
    vector/path_item.cpp
  PUBLIC karat_asset karat_draw karat_proto_scene
  PRIVATE karat_colour karat_outline karat_text)
