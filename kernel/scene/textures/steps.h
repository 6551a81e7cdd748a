// What a pixel transition works out once for its whole picture.
#pragma once

#include "karat/v1/scene.pb.h"
#include "kernel/draw/draw_list.h"
#include "kernel/pixel/effect_record.h"

namespace karat {

// For a progress between 0 and 1, and pictures of these bounds.
EffectStep transitionStep(v1::Textures::Transition::Kind kind, double progress, const PixelRect& bounds);

}  // namespace karat
