// Paints as they lie in the side store, as C++ and as GLSL (std430).
#ifndef KARAT_KERNEL_PIXEL_PAINT_RECORD_H_
#define KARAT_KERNEL_PIXEL_PAINT_RECORD_H_

#ifdef __cplusplus
#include "kernel/pixel/shape.h"
namespace karat {
#endif

// What `values` hold for each kind. Gradients have `width` pieces of ramp at the address `data`.
const uint kLinear = 0u;      // the offset is the first coordinate
const uint kConcentric = 1u;  // the offset is the distance from the origin, times [0], plus [1]
// Circle t has centre (t * [0], 0) and radius [1] + t * [2]. [3] is 1 / ([0]^2 - [2]^2), or 0 for 1 / 0.
const uint kTwoCircles = 2u;
const uint kSweep = 3u;  // the offset is the angle in turns, times [0]
// Textures are `width` by `height` texels, each one unit; [0] and [1] are the reciprocals of those.
const uint kImage = 4u;   // straight RGBA8 at the address `data`
const uint kTarget = 5u;  // the floats of the pass's input number `data`
// In units of sigma, about its centre: half sides [0] and [1], and corner radius [2].
const uint kBlurredRect = 6u;
// A texture that is made of cells: see cell_record.h. Only a kSolid shape of full alpha has it. Without
// kBilinear or kAlphaOnly it lies on the canvas's own pixels, and covers the shape's bounds.
const uint kCells = 7u;

const uint kPad = 0u;
const uint kRepeat = 1u;
const uint kReflect = 2u;
const uint kClear = 3u;  // transparent beyond a texture's edges
const uint kExtendMask = 3u;
const uint kBilinear = 4u;
const uint kFromLinearLight = 8u;
const uint kAlphaOnly = 16u;      // the colour is the shape's own
const uint kForeshortened = 32u;  // a texture's coordinates are divided by [2] * y + [3]

struct PaintRecord {
  uint kind;
  uint flags;
  uint data;
  uint width;
  uint height;
  uint unused;
  float paintFromCanvas[6];  // a b c d e f, as in SVG
  float values[4];
};

// Straight colour along a gradient, from `start` to the next piece's start. The first piece is constant, and
// also serves every offset before its start.
struct RampPiece {
  float start;
  float unused[3];
  float base[4];  // red, green and blue from 0 to 255, and alpha from 0 to 1
  float slope[4];
};

// A blurred rectangle ends this many sigmas outside its edge.
const float kBlurredRectReach = 3.5f;

// The blend modes that pixel math tells apart, numbered as the scene format numbers them.
const uint kNormal = 0u;
const uint kMultiply = 1u;
const uint kScreen = 2u;
const uint kOverlay = 3u;
const uint kDarken = 4u;
const uint kLighten = 5u;
const uint kColourDodge = 6u;
const uint kColourBurn = 7u;
const uint kHardLight = 8u;
const uint kSoftLight = 9u;
const uint kDifference = 10u;
const uint kExclusion = 11u;
const uint kHue = 12u;
const uint kSaturation = 13u;
const uint kColour = 14u;
const uint kLuminosity = 15u;
const uint kAdd = 16u;
const uint kBlendModeMask = 31u;
const uint kBlendsAboveWhite = 32u;  // with a mode, in an HDR scene

// Each of 24 nested groups, and an item inside them, may hold layers for a turned clip, itself and its mask.
const uint kMostLayers = 80u;

#ifdef __cplusplus
static_assert(sizeof(PaintRecord) == 64 && sizeof(RampPiece) == 48);
}  // namespace karat
#endif

#endif
