karat_archives(crypto jpeg webp webpdemux)

karat_library(asset
  SOURCES asset_cache.cpp decode.cpp jpeg_decoder.cpp minify.cpp minify_rows.cpp orientation.cpp
          png_decoder.cpp scene_assets.cpp sha256.cpp to_srgb.cpp webp_decoder.cpp
  PUBLIC karat_draw karat_proto_provenance karat_proto_scene
  PRIVATE karat_image archive::jpeg archive::webpdemux archive::webp archive::crypto)
karat_simd_sources(minify_rows.cpp)
# Its loops need whole vectors, so the portable fallback is Highway's emulation rather than single lanes.
set_source_files_properties(minify_rows.cpp PROPERTIES COMPILE_DEFINITIONS HWY_BROKEN_EMU128=0)
