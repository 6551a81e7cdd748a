// Shapes, and their lists by cell -> a band of a target. One invocation is one pixel.
//
// It is built three times. Only the RICH builds know paths, paints and layers, and only the DEEP one of those
// knows depth. Each takes many more registers.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "kernel/gpu/prelude.glsl"
#include "kernel/pixel/depth.h"
#include "kernel/gpu/culling.glsl"

layout(push_constant) uniform Constants { ShadeDispatch dispatch; };
ARRAY_AT(Ladders, GlowLadder, 8);

DeviceAddress inSideStore(uint address) {
  uint low = dispatch.side.x + address * 16u;
  return DeviceAddress(low, dispatch.side.y + (low < dispatch.side.x ? 1u : 0u));
}

Lights lights() { return Lights(inSideStore(dispatch.lights)); }

#ifdef RICH
#include "kernel/pixel/transfer.h"
#include "kernel/pixel/layer.h"
#include "kernel/gpu/paths.glsl"
// What lies under the layer that is being drawn.
Pixel beneath[kMostLayers];
#endif

// A group is 4x2 blocks of 8x4 pixels, so that the invocations that run in step take the same shapes.
const uint kBlockCount = 8u;
const uint kWordsPerBlock = kGroupSize / 32u;

layout(local_size_x = kGroupSize) in;
#include "kernel/gpu/sifting.glsl"

struct Progress {
  Pixel pixel;
  float nearest;  // the least squared distance to the open glow stroke, or kBeyondAnyGlow
  uint stroke;
  uint depth;  // how many layers are pushed
};

shared Shape staged[kGroupSize];
// For each block, a bit for each staged shape that may touch it.
shared uint touching[kBlockCount * kWordsPerBlock];
// The group's finished pixels, row by row, while they are averaged and stored.
shared Pixel finished[kGroupSize];

uvec2 cornerOfBlock(uint block) { return uvec2((block & 3u) * 8u, (block >> 2) * 4u); }

void stage(Shape shape, uvec2 groupCorner) {
  if (!mayTouch(shape, groupCorner, uvec2(kGroupWidth, kGroupHeight))) return;
  uint slot = gl_LocalInvocationIndex;
  staged[slot] = shape;
  for (uint block = 0u; block < kBlockCount; ++block) {
    if (mayTouch(shape, groupCorner + cornerOfBlock(block), uvec2(8u, 4u))) {
      atomicOr(touching[block * kWordsPerBlock + (slot >> 5)], 1u << (slot & 31u));
    }
  }
}

Pixel carriedPixel(uint word) {
  Floats floats = Floats(dispatch.carried);
  return Pixel(floats.at[word], floats.at[word + 1u], floats.at[word + 2u], floats.at[word + 3u]);
}

void carryPixel(uint word, Pixel pixel) {
  Floats floats = Floats(dispatch.carried);
  floats.at[word] = pixel.red;
  floats.at[word + 1u] = pixel.green;
  floats.at[word + 2u] = pixel.blue;
  floats.at[word + 3u] = pixel.alpha;
}

#ifdef DEEP
#include "kernel/gpu/depth.glsl"
#endif

void finishGlow(inout Progress progress) {
  if (progress.nearest >= kBeyondAnyGlow) return;
  F distanceToPath = glowDistance(Ladders(dispatch.ladders).at[progress.stroke].passes[kGlowPassCount - 1], progress.nearest);
  for (int i = 0; i < kGlowPassCount; ++i) {
    progress.pixel = blendGlowPass(progress.pixel, Ladders(dispatch.ladders).at[progress.stroke].passes[i], distanceToPath);
  }
  progress.nearest = kBeyondAnyGlow;
}

void draw(inout Progress progress, Shape shape, F x, F y) {
  uint kind = shape.style & kKindMask;
  if (kind != kGlowSegment || shape.style >> 8 != progress.stroke) finishGlow(progress);
  bool bounded = (shape.style & kClipped) != 0u || kind == kCoverage || kind == kSolid;
  if (bounded && !insideBounds(shape, x, y)) return;
#ifdef DEEP
  if (kind >= kInDepth) {
    Pixel popped = progress.pixel;
    if (kind == kLayerInDepth) progress.pixel = beneath[--progress.depth];
    drawInDepth(progress.pixel, popped, shape, x, y);
    return;
  }
#endif
#ifdef RICH
  if (kind == kPushLayer) {
    beneath[progress.depth++] = progress.pixel;
    progress.pixel = backgroundPixel(0u);
  } else if (kind == kMaskLayer) {
    progress.pixel = masked(beneath[--progress.depth], progress.pixel, shape.style >> 8, shape.alpha);
  } else if (kind == kBlendLayer) {
    progress.pixel = blendLayer(beneath[--progress.depth], progress.pixel, shape.style >> 8, shape.alpha);
  } else if (kind > kGlowSegment) {
    progress.pixel = blendPath(progress.pixel, shape, x, y);
  }
  if (kind > kGlowSegment) return;
#endif
  if (kind == kGlowSegment) {
    progress.stroke = shape.style >> 8;
    progress.nearest = min(progress.nearest, squaredDistanceToSegment(shape, x, y));
  } else {
    progress.pixel = blend(progress.pixel, inkOfShape(shape, lights()), opacityAt(depthIn(shape, kind, x, y), shape.alpha));
  }
}

uint firstCarriedWord(uint pixelIndex) {
  uint words = kCarriedWords + kCarriedWordsPerLayer * dispatch.layers;
#ifdef DEEP
  words += kCarriedDepthWords;
#endif
  return pixelIndex * words;
}

Progress resume(uint word) {
  Words words = Words(dispatch.carried);
  Progress progress = Progress(carriedPixel(word), uintBitsToFloat(words.at[word + 4u]), words.at[word + 5u], words.at[word + 6u]);
#ifdef RICH
  for (uint i = 0u; i < progress.depth; ++i) beneath[i] = carriedPixel(word + kCarriedWords + kCarriedWordsPerLayer * i);
#endif
#ifdef DEEP
  resumeSamples(word + kCarriedWords + kCarriedWordsPerLayer * dispatch.layers);
#endif
  return progress;
}

void suspend(uint word, Progress progress) {
  carryPixel(word, progress.pixel);
  Words words = Words(dispatch.carried);
  words.at[word + 4u] = floatBitsToUint(progress.nearest);
  words.at[word + 5u] = progress.stroke;
  words.at[word + 6u] = progress.depth;
#ifdef DEEP
  carrySamples(word + kCarriedWords + kCarriedWordsPerLayer * dispatch.layers);
#endif
#ifdef RICH
  for (uint i = 0u; i < progress.depth; ++i) carryPixel(word + kCarriedWords + kCarriedWordsPerLayer * i, beneath[i]);
#endif
}

// All of the group must call it. Each invocation then stores the pixel that its number gives, row by row.
void finish(uvec2 groupInBand, uvec2 inGroup, Progress progress) {
  finishGlow(progress);
  uint shift = dispatch.sampleShift;
  uint own = inGroup.y * kGroupWidth + inGroup.x;
  finished[own] = progress.pixel;
  // The top left of each square of samples gets their mean.
  for (uint side = 1u; side < 1u << shift; side += side) {
    barrier();
    if (((inGroup.x | inGroup.y) & (2u * side - 1u)) != 0u) continue;
    uint below = own + side * kGroupWidth;
    finished[own] = meanOfFour(finished[own], finished[own + side], finished[below], finished[below + side]);
  }
  barrier();

  uint slot = gl_LocalInvocationIndex;
  uvec2 at = groupInBand + uvec2(slot & (kGroupWidth - 1u), slot >> 5);
  if (at.x >= dispatch.width || at.y >= dispatch.rows || ((at.x | at.y) & ((1u << shift) - 1u)) != 0u) return;
  Pixel pixel = finished[slot];
#ifdef RICH
  if ((dispatch.flags & kWritesLinearLight) != 0u) pixel = transferred(pixel, true);
#endif
  if ((dispatch.flags & (kWritesHalves | kBlendsLinearLight)) == kWritesHalves) pixel = inLinearLight(pixel);
  storePixel(dispatch.pixels, dispatch.twin, (at.y >> shift) * (dispatch.width >> shift) + (at.x >> shift), pixel, dispatch.flags);
}

void main() {
  uint slot = gl_LocalInvocationIndex;
  uint block = slot >> 5;
  uvec2 groupInBand = gl_WorkGroupID.xy * uvec2(kGroupWidth, kGroupHeight);
  uvec2 inGroup = cornerOfBlock(block) + uvec2(slot & 7u, (slot >> 3) & 3u);
  uvec2 inBand = groupInBand + inGroup;
  bool onFrame = inBand.x < dispatch.width && inBand.y < dispatch.rows;
  uint pixelIndex = inBand.y * dispatch.width + inBand.x;
  precise F x = toFloat(inBand.x + dispatch.left) + 0.5f;
  precise F y = toFloat(inBand.y + dispatch.top) + 0.5f;

  uint columns = ((dispatch.width - 1u) >> kCellShift) + 1u;
  uint cell = (groupInBand.y >> kCellShift) * columns + (groupInBand.x >> kCellShift);
  uint listEnd = Words(dispatch.ends).at[cell];
  uint begin = Words(dispatch.starts).at[cell] + dispatch.firstEntry;
  uint end = min(begin + dispatch.entriesPerRound, listEnd);
  if (dispatch.firstEntry > 0u && begin >= listEnd) return;

  Progress progress = Progress(clearedPixel(dispatch.background, (dispatch.flags & kBlendsLinearLight) != 0u), kBeyondAnyGlow, 0u, 0u);
  if (onFrame && ((dispatch.flags & kResumes) != 0u || dispatch.firstEntry > 0u)) progress = resume(firstCarriedWord(pixelIndex));

  for (uint first = begin; first < end; first += kEntriesPerSieve) {
    uint count = sift(first, min(first + kEntriesPerSieve, end));
    for (uint batch = 0u; batch < count; batch += kGroupSize) {
      barrier();
      if (slot < kBlockCount * kWordsPerBlock) touching[slot] = 0u;
      barrier();
      if (batch + slot < count) {
        uint entry = Words(dispatch.entries).at[first + placeOfKept(batch + slot)];
        stage(Shapes(dispatch.shapes).at[entry & ((1u << kEntryIndexBits) - 1u)], groupInBand + uvec2(dispatch.left, dispatch.top));
      }
      barrier();
      for (uint word = 0u; word < kWordsPerBlock; ++word) {
        for (uint bits = touching[block * kWordsPerBlock + word]; bits != 0u; bits &= bits - 1u) {
          draw(progress, staged[word * 32u + uint(findLSB(bits))], x, y);
        }
      }
    }
  }

  if ((dispatch.flags & kFinishes) != 0u && end == listEnd) {
    finish(groupInBand, inGroup, progress);
  } else if (onFrame) {
    suspend(firstCarriedWord(pixelIndex), progress);
  }
}
