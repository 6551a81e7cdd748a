karat_archives(pugixml utf8proc)

karat_library(svg
  SOURCES cascade.cpp data_url.cpp document.cpp drawing.cpp effects.cpp filter_result.cpp filters.cpp fonts.cpp
          images.cpp markers.cpp paints.cpp properties.cpp selector.cpp shapes.cpp source.cpp structure.cpp
          style.cpp svg.cpp text.cpp text_content.cpp text_layout.cpp track.cpp translation.cpp values.cpp
          variables.cpp
  PUBLIC karat_proto_scene
  PRIVATE karat_colour karat_image karat_outline karat_scene archive::pugixml archive::utf8proc)
# Parsing the scene's schema is most of the time that each of these files takes to compile.
set_target_properties(karat_svg PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 8)
