// An RGBA8 frame -> the records of tally_record.h. A workgroup is one tile.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "kernel/gpu/prelude.glsl"
#include "kernel/pixel/tally_record.h"

#define Level uint
#define WideLevel uint
#define CONTRAST_FN
Level level(uint number) { return number; }
WideLevel wideLevel(uint number) { return number; }
Level lesser(Level a, Level b) { return min(a, b); }
Level greater(Level a, Level b) { return max(a, b); }
Level over(Level a, Level b) { return a - min(a, b); }
Level halvedUp(Level a) { return (a + 1u) >> 1; }
Level ifZero(Level test, Level yes, Level no) { return test == 0u ? yes : no; }
#include "kernel/pixel/contrast.h"

layout(local_size_x = kGroupSize) in;
layout(push_constant) uniform Constants { TallyDispatch dispatch; };

// A gradient looks at `thin` one pixel beyond the tile, and that at colours two further.
const uint kMeasuredWidth = kTallyWidth + 2u;
const uint kMeasuredCount = kMeasuredWidth * (kTallyHeight + 2u);
const uint kColoursWidth = kTallyWidth + 6u;
const uint kColoursCount = kColoursWidth * (kTallyHeight + 6u);
// Each invocation sums this many pixels of a row.
const uint kRun = 4u;

shared uint colours[kColoursCount];  // premultiplied
shared uint thins[kMeasuredCount];
shared uint edgesAndInks[kMeasuredCount];
shared uint record[kTallyWords];

// Divides by a constant width, as a product that is exact for the indices of those arrays.
#define PLACE_OF(index, width) placeOf(index, width, (1u << 20) / width + 1u)
uvec2 placeOf(uint index, uint width, uint reciprocal20) {
  uint row = index * reciprocal20 >> 20;
  return uvec2(index - row * width, row);
}

uint premultipliedPixel(uint pixel) {
  uint alpha = pixel >> 24;
  uint result = alpha << 24;
  for (uint shift = 0u; shift < 24u; shift += 8u) result |= ((pixel >> shift & 255u) * alpha + 128u) * 257u >> 16 << shift;
  return result;
}

Level channelAt(uint index, uint shift) { return colours[index] >> shift & 255u; }

Neighbours neighboursOf(uint index, uint step, uint shift) {
  return Neighbours(channelAt(index - 2u * step, shift), channelAt(index - step, shift), channelAt(index + step, shift),
                    channelAt(index + 2u * step, shift));
}

void measure(uint index, uvec2 corner) {
  uvec2 place = PLACE_OF(index, kMeasuredWidth);
  uint centre = (place.y + 2u) * kColoursWidth + place.x + 2u;
  Contrast contrast = Contrast(0u, 0u, 0u);
  Level ink = 0u;
  for (uint shift = 0u; shift < 32u; shift += 8u) {
    Level channel = channelAt(centre, shift);
    ink = greater(ink, levelsApart(channel, dispatch.background >> shift & 255u));
    contrast = withChannel(contrast, channel, neighboursOf(centre, 1u, shift), neighboursOf(centre, kColoursWidth, shift));
  }
  // Left of the frame and above it, the position wraps round to a vast one.
  bool outside = any(greaterThanEqual(corner + place - 1u, uvec2(dispatch.width, dispatch.height)));
  thins[index] = outside ? 0u : thinOf(contrast, dispatch.gapsAreNotLines != 0u ? ink : 255u);
  edgesAndInks[index] = outside ? 0u : contrast.edge | ink << 8;
}

// Across the pixel at `index`, in the direction of `step`.
WideLevel gradientAt(uint index, uint step, uint aside) {
  return scharrSmoothed(thins[index + step - aside] - thins[index - step - aside], thins[index + step] - thins[index - step],
                        thins[index + step + aside] - thins[index - step + aside]);
}

void add(uint word, uint amount) {
  if (amount != 0u) atomicAdd(record[word], amount);
}

void sumRun(uvec2 first) {
  uint edges = 0u, sizes = 0u, sizesTimesX = 0u, gxx = 0u, gyy = 0u, gxy = 0u;
  uint lit = 0u, painted = 0u, paintedTimesX = 0u, inkSquared = 0u, edgeSquared = 0u;
  for (uint x = first.x; x < first.x + kRun; ++x) {
    uint index = (first.y + 1u) * kMeasuredWidth + x + 1u;
    uint edge = edgesAndInks[index] & 255u;
    uint ink = edgesAndInks[index] >> 8;
    uint size = min(thins[index], 0u - thins[index]);
    WideLevel gx = gradientAt(index, 1u, kMeasuredWidth);
    WideLevel gy = gradientAt(index, kMeasuredWidth, 1u);
    edges += edge;
    sizes += size;
    sizesTimesX += size * (x & 7u);
    gxx += gx * gx;
    gyy += gy * gy;
    gxy += gx * gy;
    lit += min(ink, 1u);
    inkSquared += ink * ink;
    edgeSquared += edge * edge;
    if (ink <= dispatch.threshold) continue;
    painted |= 1u << (x & 31u);
    paintedTimesX += x;
  }
  uint cell = (first.y >> 3) * kTallyColumns + (first.x >> 3);
  add(kTallyEdge + cell, edges);
  add(kTallyThin + cell, sizes);
  add(kTallyThinTimesX + cell, sizesTimesX);
  add(kTallyThinTimesY + cell, sizes * (first.y & 7u));
  add(kTallyGxx + cell, gxx);
  add(kTallyGyy + cell, gyy);
  add(kTallyGxy + cell, gxy);
  add(kTallyLit, lit);
  add(kTallyInkSquared, inkSquared);
  add(kTallyEdgeSquared, edgeSquared);
  if (painted == 0u) return;
  add(kTallyPainted, uint(bitCount(painted)));
  add(kTallyPaintedTimesX, paintedTimesX);
  add(kTallyPaintedTimesY, uint(bitCount(painted)) * first.y);
  atomicOr(record[kTallyPaintedRows], 1u << first.y);
  atomicOr(record[kTallyPaintedColumns + (first.x >> 5)], painted);
}

void main() {
  uint slot = gl_LocalInvocationIndex;
  uvec2 corner = gl_WorkGroupID.xy * uvec2(kTallyWidth, kTallyHeight);
  if (slot < kTallyWords) record[slot] = 0u;
  for (uint index = slot; index < kColoursCount; index += kGroupSize) {
    uvec2 at = min(max(corner + PLACE_OF(index, kColoursWidth), 3u) - 3u, uvec2(dispatch.width, dispatch.height) - 1u);
    colours[index] = premultipliedPixel(Words(dispatch.pixels).at[at.y * dispatch.width + at.x]);
  }
  barrier();
  for (uint index = slot; index < kMeasuredCount; index += kGroupSize) measure(index, corner);
  barrier();
  sumRun(PLACE_OF(slot * kRun, kTallyWidth));
  barrier();
  if (slot < kTallyWords) {
    Words(dispatch.records).at[(gl_WorkGroupID.y * dispatch.columns + gl_WorkGroupID.x) * kTallyWords + slot] = record[slot];
  }
}
