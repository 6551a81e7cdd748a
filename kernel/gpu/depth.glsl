// Part of shade.comp: a run of depth-tested shapes, drawn on this pixel's samples.

#include "kernel/pixel/depth_record.h"
#include "kernel/pixel/samples.h"

ARRAY_AT(DepthRecords, DepthRecord, 16);
ARRAY_AT(Corners, CornerColours, 16);
ARRAY_AT(Hazes, HazeRecord, 8);

Sample samples[kSampleCount];
bool samplesOpen = false;
ClosestGlow closestGlow = ClosestGlow(kBeyondAnyGlow, 0.0f);
uint glowRecord = 0u;  // the address of that of a segment of the open stroke

void openSamples(Pixel pixel) {
  if (samplesOpen) return;
  samplesOpen = true;
  for (int which = 0; which < kSampleCount; ++which) samples[which] = Sample(pixel, kNearnessOfNothing);
}

Pixel inHaze(Pixel pixel, DepthRecord record, F nearness) {
  if ((record.kind & kInHaze) == 0u) return pixel;
  return hazed(pixel, Hazes(inSideStore(record.haze)).at[0], nearness);
}

void putFragment(DepthRecord record, Fragment fragment, F x, F y) {
  if (!(fragment.pixel.alpha > 0.0f)) return;
  F ground = groundNearness(record, x, y);
  fragment.pixel = inHaze(fragment.pixel, record, lifted(record, fragment.nearness, ground));
  for (int which = 0; which < kSampleCount; ++which) {
    samples[which] = underFragment(samples[which], record, fragment, ground, which);
  }
}

void finishDeepGlow(F x, F y) {
  if (closestGlow.squaredDistance >= kBeyondAnyGlow) return;
  DepthRecord record = DepthRecords(inSideStore(glowRecord)).at[0];
  Ladders ladders = Ladders(dispatch.ladders);
  F distanceToPath = glowDistance(ladders.at[record.kind >> 8].passes[kGlowPassCount - 1], closestGlow.squaredDistance);
  Fragment fragment = Fragment(backgroundPixel(0u), closestGlow.nearness);
  for (int i = 0; i < kGlowPassCount; ++i) {
    fragment.pixel = blendGlowPass(fragment.pixel, ladders.at[record.kind >> 8].passes[i], distanceToPath);
  }
  putFragment(record, fragment, x, y);
  closestGlow.squaredDistance = kBeyondAnyGlow;
}

Pixel resolvedSamples(Pixel pixel) {
  if (!samplesOpen) return pixel;
  samplesOpen = false;
  return meanOfDepthSamples(samples[0].pixel, samples[1].pixel, samples[2].pixel, samples[3].pixel);
}

void drawTriangle(Shape shape, DepthRecord record, F x, F y) {
  Edges edges = edgesAt(record, x, y);
  F atCentre = triangleNearness(shape, record, x, y);
  uint shown = 0u;
  for (int which = 0; which < kSampleCount; ++which) {
    if (coversSample(record, edges, which) && showsAt(planeAtSample(record, atCentre, which), samples[which].nearness)) {
      shown |= 1u << which;
    }
  }
  if (shown == 0u) return;

  Pixel colour = pixelOfInk(inkOfShape(shape, lights()), shape.alpha);
  if ((record.kind & kHasCornerColours) != 0u) {
    Corners corners = Corners(inSideStore(floatBitsToUint(shape.reach) - kAddressMarker + kDepthRecordUnits));
    colour = triangleColour(shape, record, lights(), corners.at[0], edges);
  }
  colour = inHaze(colour, record, atCentre);
  for (int which = 0; which < kSampleCount; ++which) {
    samples[which] = underTriangle(samples[which], (record.kind & kWritesDepth) != 0u, (shown & 1u << which) != 0u,
                                   colour, planeAtSample(record, atCentre, which));
  }
}

// `pixel` is of the layer that the run lies on, and `popped` of the one that a kLayerInDepth takes.
void drawInDepth(inout Pixel pixel, Pixel popped, Shape shape, F x, F y) {
  uint address = floatBitsToUint(shape.reach) - kAddressMarker;
  DepthRecord record = DepthRecords(inSideStore(address)).at[0];
  uint kind = record.kind & kDeepKindMask;
  // A layer is popped on whole blocks, and opens their samples, so the run's end must reach as far.
  if (kind != kDeepLayer && kind != kDeepEnd && !insideBounds(shape, x, y)) return;
  if (closestGlow.squaredDistance < kBeyondAnyGlow &&
      (kind != kDeepGlow || record.kind >> 8 != Words(inSideStore(glowRecord)).at[0] >> 8)) {
    finishDeepGlow(x, y);
  }
  if (kind == kDeepEnd) {
    pixel = resolvedSamples(pixel);
    return;
  }

  if ((record.kind & kUntested) == 0u) openSamples(pixel);
  if (kind == kDeepTriangle) {
    drawTriangle(shape, record, x, y);
  } else if (kind == kDeepGlow) {
    F furthest = min(min(samples[0].nearness, samples[1].nearness), min(samples[2].nearness, samples[3].nearness));
    closestGlow = withGlowSegment(closestGlow, shape, record, furthest, x, y);
    glowRecord = address;
  } else {
    Fragment fragment = Fragment(scaled(popped, shape.alpha), record.values[0]);
    if (kind == kDeepRod) fragment = rodFragment(shape, record, inkOfShape(shape, lights()), x, y);
    if (kind == kDeepMarker) fragment = markerFragment(shape, record, inkOfShape(shape, lights()), x, y);
    if ((record.kind & kUntested) != 0u) {
      pixel = over(pixel, fragment.pixel);
    } else {
      putFragment(record, fragment, x, y);
    }
  }
}

// They take kCarriedDepthWords.
void carrySamples(uint word) {
  Words words = Words(dispatch.carried);
  words.at[word] = samplesOpen ? 1u : 0u;
  if (!samplesOpen) return;
  words.at[word + 1u] = floatBitsToUint(closestGlow.squaredDistance);
  words.at[word + 2u] = floatBitsToUint(closestGlow.nearness);
  words.at[word + 3u] = glowRecord;
  for (uint which = 0u; which < uint(kSampleCount); ++which) {
    carryPixel(word + 4u + 5u * which, samples[which].pixel);
    words.at[word + 8u + 5u * which] = floatBitsToUint(samples[which].nearness);
  }
}

void resumeSamples(uint word) {
  Words words = Words(dispatch.carried);
  samplesOpen = words.at[word] != 0u;
  if (!samplesOpen) return;
  closestGlow = ClosestGlow(uintBitsToFloat(words.at[word + 1u]), uintBitsToFloat(words.at[word + 2u]));
  glowRecord = words.at[word + 3u];
  for (uint which = 0u; which < uint(kSampleCount); ++which) {
    samples[which] = Sample(carriedPixel(word + 4u + 5u * which), uintBitsToFloat(words.at[word + 8u + 5u * which]));
  }
}
