karat_library(colour SOURCES colour.cpp)

karat_library(scene
  SOURCES
    batches.cpp
    blur.cpp
    decor/flourishes.cpp
    decor/gauge.cpp
    decor/graph.cpp
    decor/ice_drips.cpp
    decor/neon.cpp
    decor/nodes.cpp
    decor/ramp.cpp
    decor/raven.cpp
    decor/route.cpp
    decor/style.cpp
    decor/traffic.cpp
    expansion.cpp
    fields.cpp
    glow_stroke.cpp
    lower.cpp
    motion/animated_camera.cpp
    motion/animated_item.cpp
    motion/easing.cpp
    motion/timeline.cpp
    offscreen.cpp
    pass_list.cpp
    passes.cpp
    plan.cpp
    post/chain.cpp
    post/finish.cpp
    post/shape_lighter.cpp
    text/scene_fonts.cpp
    text/text_item.cpp
    vector/blurred_rect_item.cpp
    vector/brushes.cpp
    vector/gradients.cpp
    vector/image_item.cpp
    vector/outline_maker.cpp
    vector/path_item.cpp
    vector/regions.cpp
    viewport.cpp
  PUBLIC karat_asset karat_draw karat_proto_scene
  PRIVATE karat_colour karat_outline karat_text)
