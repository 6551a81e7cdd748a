// Shapes, and their lists by cell -> a band of RGBA8 pixels. One invocation is one pixel.
#version 450
#extension GL_GOOGLE_include_directive : require

#ifdef ROUND_TO_NEAREST_EVEN
#extension GL_EXT_spirv_intrinsics : require
// The RoundingModeRTE capability and execution mode, for 32-bit floats.
spirv_execution_mode(capabilities = [4467], 4462, 32);
#endif

#define F float
#define U uint
#define B bool
#define PIXEL_FN precise
F select(B condition, F yes, F no) { return condition ? yes : no; }
B both(B a, B b) { return a && b; }
F toFloat(U a) { return float(a); }
U toUint(F a) { return uint(a); }

#include "kernel/pixel/shape.h"
#include "kernel/pixel/math.h"
#include "kernel/pixel/blend.h"
#include "kernel/pixel/depth.h"
#include "kernel/gpu/dispatch.h"

// A group's square is 2x4 blocks of 8x4 pixels, so that the invocations that run in step take the same shapes.
const uint kGroupSize = kGroupSide * kGroupSide;
const uint kBlockCount = 8u;
const uint kWordsPerBlock = kGroupSize / 32u;

layout(local_size_x = kGroupSize) in;

struct Progress {
  Pixel pixel;
  float nearest;  // the least squared distance to the open glow stroke, or kBeyondAnyGlow
  uint stroke;
};

layout(push_constant) uniform Constants { Dispatch dispatch; };
layout(std430, binding = 0) readonly buffer Shapes { Shape shapes[]; };
layout(std430, binding = 1) readonly buffer Ladders { GlowLadder ladders[]; };
layout(std430, binding = 2) readonly buffer Starts { uint starts[]; };
layout(std430, binding = 3) readonly buffer Entries { uint entries[]; };
layout(std430, binding = 4) buffer Carried { Progress carried[]; };
layout(std430, binding = 5) writeonly buffer Pixels { uint pixels[]; };

shared Shape staged[kGroupSize];
// For each block, a bit for each staged shape that may touch it.
shared uint touching[kBlockCount * kWordsPerBlock];

uvec2 cornerOfBlock(uint block) { return uvec2((block & 1u) * 8u, (block >> 1) * 4u); }

bool mayTouch(Shape shape, uvec2 corner, uvec2 size) {
  uvec2 low = uvec2(shape.boundsLow & 0xffffu, shape.boundsLow >> 16);
  uvec2 high = uvec2(shape.boundsHigh & 0xffffu, shape.boundsHigh >> 16);
  if (any(greaterThanEqual(corner, high)) || any(greaterThanEqual(low, corner + size))) return false;

  uint kind = shape.style & kKindMask;
  if (kind != kBox && kind != kCapsule && kind != kGlowSegment) return true;
  precise vec2 middle = vec2(corner) + 0.5f * vec2(size);
  precise vec2 reach = 0.5f * vec2(size) - (0.5f - kCullingSlack);
  precise float most = shape.girth * kCullingGrowth + reach.x * abs(shape.axisY) + reach.y * abs(shape.axisX);
  return abs(across(shape, middle.x, middle.y)) < most;
}

void stage(Shape shape, uvec2 groupCorner) {
  if (!mayTouch(shape, groupCorner, uvec2(kGroupSide))) return;
  uint slot = gl_LocalInvocationIndex;
  staged[slot] = shape;
  for (uint block = 0u; block < kBlockCount; ++block) {
    if (mayTouch(shape, groupCorner + cornerOfBlock(block), uvec2(8u, 4u))) {
      atomicOr(touching[block * kWordsPerBlock + (slot >> 5)], 1u << (slot & 31u));
    }
  }
}

void finishGlow(inout Progress progress) {
  if (progress.nearest >= kBeyondAnyGlow) return;
  F distanceToPath = glowDistance(ladders[progress.stroke].passes[kGlowPassCount - 1], progress.nearest);
  for (int i = 0; i < kGlowPassCount; ++i) {
    progress.pixel = blendGlowPass(progress.pixel, ladders[progress.stroke].passes[i], distanceToPath);
  }
  progress.nearest = kBeyondAnyGlow;
}

F depthIn(Shape shape, uint kind, F x, F y) {
  if (kind == kDisc) return discDepth(shape, x, y);
  if (isBox(kind)) return boxDepth(shape, x, y);
  if (kind == kRing) return ringDepth(shape, x, y);
  if (kind == kTriangle) return triangleDepth(shape, x, y);
  return vastDepth(shape, x, y);
}

void draw(inout Progress progress, Shape shape, F x, F y) {
  uint kind = shape.style & kKindMask;
  if (kind != kGlowSegment || shape.style >> 8 != progress.stroke) finishGlow(progress);
  if ((shape.style & kClipped) != 0u && !insideBounds(shape, x, y)) return;
  if (kind == kGlowSegment) {
    progress.stroke = shape.style >> 8;
    progress.nearest = min(progress.nearest, squaredDistanceToSegment(shape, x, y));
  } else {
    progress.pixel = blend(progress.pixel, inkOf(shape.style), opacityAt(depthIn(shape, kind, x, y), shape.alpha));
  }
}

void main() {
  uint slot = gl_LocalInvocationIndex;
  uint block = slot >> 5;
  uvec2 groupInBand = gl_WorkGroupID.xy * kGroupSide;
  uvec2 inBand = groupInBand + cornerOfBlock(block) + uvec2(slot & 7u, (slot >> 3) & 3u);
  bool onFrame = inBand.x < dispatch.width && inBand.y < dispatch.rows;
  uint pixelIndex = inBand.y * dispatch.width + inBand.x;
  precise F x = toFloat(inBand.x) + 0.5f;
  precise F y = toFloat(inBand.y + dispatch.top) + 0.5f;

  uint columns = ((dispatch.width - 1u) >> kCellShift) + 1u;
  uint cell = (groupInBand.y >> kCellShift) * columns + (groupInBand.x >> kCellShift);
  uint listEnd = starts[cell + 1u];
  uint begin = starts[cell] + dispatch.round * kEntriesPerRound;
  uint end = min(begin + kEntriesPerRound, listEnd);
  if (dispatch.round > 0u && begin >= listEnd) return;

  Progress progress = Progress(backgroundPixel(dispatch.background), kBeyondAnyGlow, 0u);
  if (onFrame && (dispatch.resumes != 0u || dispatch.round > 0u)) progress = carried[pixelIndex];

  for (uint batch = begin; batch < end; batch += kGroupSize) {
    barrier();
    if (slot < kBlockCount * kWordsPerBlock) touching[slot] = 0u;
    barrier();
    if (batch + slot < end) stage(shapes[entries[batch + slot]], groupInBand + uvec2(0u, dispatch.top));
    barrier();
    for (uint word = 0u; word < kWordsPerBlock; ++word) {
      for (uint bits = touching[block * kWordsPerBlock + word]; bits != 0u; bits &= bits - 1u) {
        draw(progress, staged[word * 32u + uint(findLSB(bits))], x, y);
      }
    }
  }

  if (!onFrame) return;
  if (dispatch.finishes != 0u && end == listEnd) {
    finishGlow(progress);
    pixels[pixelIndex] = packStraight(progress.pixel);
  } else {
    carried[pixelIndex] = progress;
  }
}
