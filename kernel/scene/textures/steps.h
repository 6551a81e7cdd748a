// What is worked out once for a whole texture: its size, and the step of a transition.
#pragma once

#include "karat/v1/scene.pb.h"
#include "kernel/draw/draw_list.h"
#include "kernel/draw/geometry.h"
#include "kernel/pixel/effect_record.h"

namespace karat {

// In the item's units. Neither side is 0.
Point sizeOfTextures(const v1::Textures& textures, const v1::Scene& scene);

// For a progress between 0 and 1, and pictures of these bounds.
EffectStep transitionStep(v1::Textures::Transition::Kind kind, double progress, const PixelRect& bounds);

}  // namespace karat
