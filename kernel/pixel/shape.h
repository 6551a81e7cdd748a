// The records that lowering writes and both lanes read, as C++ and as GLSL (std430).
//
// A shape lives in its own space: the origin is its centre, the first axis is (axisX, axisY), and the unit
// is the width of its anti-aliasing band. Sizes in that space reach to the band's outer rim, so "depth"
// inside the rim runs from 0 (no ink) to 1 (solid).
#ifndef KARAT_KERNEL_PIXEL_SHAPE_H_
#define KARAT_KERNEL_PIXEL_SHAPE_H_

#ifdef __cplusplus
#include <cstdint>
namespace karat {
using uint = uint32_t;
#endif

// What `reach` and `girth` mean for each kind.
const uint kDisc = 0u;           // reach: radius
const uint kRing = 1u;           // reach: radius of the middle; girth: half the thickness
const uint kBox = 2u;            // reach, girth: the half sides
const uint kCapsule = 3u;        // the same, with ends as round as they can be
const uint kRoundedSquare = 4u;  // reach: half side; girth: corner radius
const uint kTriangle = 5u;       // reach: half extent, without the band
// The part of a shape that crosses the frame, where the whole is too vast for float32. The origin lies on
// the curve, the first axis points outward, and `reach` is the curvature.
const uint kVastRing = 6u;  // girth: half the thickness
const uint kVastEdge = 7u;  // girth: half the length of a straight stretch at the origin
// Part of a glow stroke, in pixel units. Consecutive segments of one stroke blend once.
const uint kGlowSegment = 8u;  // reach: half the length of the path; girth: half the width of the halo
// Part of a path in one 32x32 tile. `reach` holds the address of its coverage: a 64-bit set of solid 4x4
// blocks, a set of edge blocks, and then 16 bytes for each edge block.
const uint kCoverage = 9u;
const uint kSolid = 10u;  // covers its bounds
// These bracket an isolated group, and have the same bounds. Each tile keeps its own stack of layers.
const uint kPushLayer = 11u;
const uint kMaskLayer = 12u;   // pops a layer, and multiplies the next by it; `alpha` is its gain
const uint kBlendLayer = 13u;  // pops a layer onto the next; above the kind, the blend mode
// These are tested against depth. `reach` holds the address of a DepthRecord, and ink lies within `girth` of
// the first axis.
const uint kInDepth = 14u;
const uint kLayerInDepth = 15u;  // pops a layer, as kBlendLayer does
const uint kKindMask = 15u;

// Above the kind of a kMaskLayer.
const uint kMaskByLuminance = 1u;
const uint kMaskInLinearLight = 2u;
const uint kMaskInverted = 4u;

const uint kClipped = 16u;  // a clip cuts it, so its bounds must be tested at each pixel
const uint kPainted = 32u;  // `girth` holds the address of a paint, which takes the place of the colour
const uint kLit = 64u;      // it is drawn in linear light, and in place of 0xRRGGBB has the index of a Light
const uint kOpaqueTriangle = 128u;  // it can be drawn in any order

struct Shape {
  float x;
  float y;
  float axisX;
  float axisY;
  float reach;
  float girth;
  float alpha;
  // Kind and flags in the low byte. Above them 0xRRGGBB, or a glow segment's index into the ladders.
  uint style;
  // Pixels that may take ink, as x | y << 16. The high corner is exclusive.
  uint boundsLow;
  uint boundsHigh;
};

// A lit shape's colour in linear light, with 255 as white, times its intensity.
struct Light {
  float red;
  float green;
  float blue;
  float intensity;  // for the colours of its paint
};

// A float that holds an address has this bit set, which makes it a normal number that no GPU alters.
const uint kAddressMarker = 0x40000000u;

// Culling must never drop a pixel that float32 rounding or a rough root puts just inside a rim. So it grows
// every size by this factor, and then by this many pixels.
const float kCullingGrowth = 1.0001f;
const float kCullingSlack = 0.03125f;

// One pass of a glow stroke, as a function of the distance in pixels from the path.
struct GlowPass {
  float rim;        // where its ink ends
  float sharpness;  // one over the width of its band
  float alpha;
  float red;
  float green;
  float blue;
};

const int kGlowPassCount = 5;

struct GlowLadder {
  GlowPass passes[kGlowPassCount];  // widest first
};

#ifdef __cplusplus
static_assert(sizeof(Shape) == 40 && sizeof(GlowLadder) == 120);
}  // namespace karat
#endif

#endif
