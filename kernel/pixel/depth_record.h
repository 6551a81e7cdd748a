// What a shape of kind kInDepth or kLayerInDepth keeps in the side store, as C++ and as GLSL (std430).
//
// A run of such shapes is drawn on a depth target: for each pixel, four samples that each hold a colour and a
// float32 nearness. The target starts as a copy of the layer beneath, and the run's end averages it back.
// Nearness is a constant over the depth, so it is linear across a plane's picture, and its precision is
// relative, as a float's is.
#ifndef KARAT_KERNEL_PIXEL_DEPTH_RECORD_H_
#define KARAT_KERNEL_PIXEL_DEPTH_RECORD_H_

#ifdef __cplusplus
#include "kernel/pixel/shape.h"
namespace karat {
#endif

// `values` hold three edges, each as a x + b y + c with |a| + |b| at most 1. `plane` is its nearness, from
// the shape's origin.
const uint kDeepTriangle = 0u;
// The next four are flat things that face the eye, so they would sink into the ground that they stand on.
// `plane` is that ground's nearness, which lifts their own, [0], as far as own * [1] + [2].
// A line whose width changes. From its middle to an end the nearness changes by [3], and the half width, [6],
// by [7]. [4] is its half length, and [5] one over that.
const uint kDeepRod = 1u;
const uint kDeepGlow = 2u;    // a glow segment, as a rod; above the flags, its ladder
const uint kDeepMarker = 3u;  // [3] to [6] are its axis, reach and girth; above the flags, its kind of shape
const uint kDeepLayer = 4u;
const uint kDeepEnd = 5u;
const uint kDeepKindMask = 7u;

const uint kWritesDepth = 8u;        // wherever it is opaque
const uint kHasCornerColours = 16u;  // they follow the record
const uint kInHaze = 32u;
const uint kButtEnds = 64u;
const uint kUntested = 128u;  // a rod outside any run, which is drawn straight on the layer

struct DepthRecord {
  uint kind;
  uint haze;  // an address
  float plane[3];
  float values[9];
  // For the host, which sorts by them.
  float middleNearness;
  float drop;
};

struct CornerColours {
  float weights[3];  // turn each edge's value into the share of the corner across from it
  uint rgba[3];
  uint unused[2];
};

// The share of haze is scale / nearness - offset, from 0 to 1, times `most`.
struct HazeRecord {
  float red;  // as the pass blends it
  float green;
  float blue;
  float most;
  float scale;
  float offset;
};

const uint kDepthRecordUnits = 4u;

const float kNearnessOfNearPlane = 1073741824.0f;
const float kNearnessOfNothing = -1e30f;

// A turned grid. The odd digits keep samples off the edges that round numbers make, where both of the
// triangles that meet would take them.
const int kSampleCount = 4;
const float kSampleX[kSampleCount] = {-0.12503127f, 0.37498133f, -0.37501921f, 0.12496919f};
const float kSampleY[kSampleCount] = {-0.37508713f, -0.12492749f, 0.12507337f, 0.37494127f};
// No sample lies further from its pixel's centre along either axis.
const float kSampleReach = 0.376f;

#ifdef __cplusplus
static_assert(sizeof(DepthRecord) == 16 * size_t{kDepthRecordUnits} && sizeof(CornerColours) == 32);
}  // namespace karat
#endif

#endif
