// The steps of an effect pass as they lie in the side store, as C++ and as GLSL (std430). Each takes the
// pixel that the step before it left, and may read the pass's inputs.
#ifndef KARAT_KERNEL_PIXEL_EFFECT_RECORD_H_
#define KARAT_KERNEL_PIXEL_EFFECT_RECORD_H_

#ifdef __cplusplus
#include "kernel/pixel/shape.h"
namespace karat {
#endif

// How a step reads the pass's input number `source`. Beyond an input's edges lie its outermost pixels.
const uint kReadsNothing = 0u;
const uint kReadsInPlace = 1u;  // the lane fetches the pixel at the same place, from floats or halves
const uint kReadsEnlarged =
    2u;  // the same bilinearly; `spacing` is how many of its pixels span one, at most 1
const uint kReadsAnywhere = 3u;  // the step fetches what it likes, from the floats of that input and the next

// What `values` hold for each kind. Colours run to 255 for white, as in a Pixel.
const uint kTakeStep = 0u;     // becomes what it reads, with an alpha of at least [0]
const uint kSumStep = 1u;      // adds what it reads
const uint kGlowStep = 2u;     // adds the light that it reads, and enough alpha to show it
const uint kSharpenStep = 3u;  // moves away from what it reads, by [0] times the difference
// Keeps [3] times the light over a threshold [0], which eases in over [1] on either side; [2] is 1 / (4 [1]).
const uint kBrightStep = 4u;
const uint kExposureStep = 5u;  // times [0]
const uint kReinhardStep = 6u;
const uint kAcesStep = 7u;
const uint kAgxStep = 8u;
// Darkens by up to [4]. The ramp is [3] times the distance from the centre, less [2]; [0] and [1] are the
// reciprocals of half the width and height.
const uint kVignetteStep = 9u;
const uint kGrainStep = 10u;   // noise of strength [0], from `seed`
const uint kEncodeStep = 11u;  // from linear light to sRGB; finely enough for 16 bits if [0] is not 0
const uint kDitherStep = 12u;  // noise [0] wide, from `seed`

// These read anywhere, and add what they make of it. A transition's inputs have the target's size; [0] is its
// progress, `spacing` holds the reciprocals of the width and height, and other lengths are shares of those.
const uint kSquaresStep = 13u;  // [1] is a square's side, and [2] its reciprocal
const uint kHeartStep = 14u;    // [1] is the reciprocal of the heart's size
const uint kDotsStep = 15u;     // [1] is a grown dot's radius, in sides of its square
const uint kTwistStep = 16u;  // [1] to [4] turn offsets from the centre, as a b c d in SVG; [5] is the flash
const uint kDropStep = 17u;   // [1] is how far the first picture has fallen
const uint kDispersionStep = 18u;
const uint kRippleStep = 19u;    // [1] is the waves' height
const uint kContrastStep = 20u;  // no transition: it sharpens one input by [0]

struct EffectStep {
  uint kind;
  uint reads;
  uint source;
  uint seed;
  float spacing[2];
  float values[10];
};

#ifdef __cplusplus
static_assert(sizeof(EffectStep) == 64);
}  // namespace karat
#endif

#endif
