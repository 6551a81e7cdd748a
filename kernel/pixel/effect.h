// One step of an effect pass, on one pixel. Lanes know how steps read their inputs, but not their kinds.

// Where a pixel's centre lies among the centres of an enlarged input's pixels, along one axis.
PIXEL_FN F enlargedPosition(F centre, float spacing, uint size) {
  return min(max(centre * spacing - 0.5f, 0.0f), float(size - 1u));
}

// An enlarged input is interpolated down its columns first, and then across.
PIXEL_FN Pixel interpolated(Pixel from, Pixel to, F share) {
  Pixel pixel;
  pixel.red = from.red + (to.red - from.red) * share;
  pixel.green = from.green + (to.green - from.green) * share;
  pixel.blue = from.blue + (to.blue - from.blue) * share;
  pixel.alpha = from.alpha + (to.alpha - from.alpha) * share;
  return pixel;
}

PIXEL_FN Pixel taken(Pixel pixel, float leastAlpha) {
  pixel.alpha = min(max(pixel.alpha, leastAlpha), 1.0f);
  return pixel;
}

// (x, y) is the pixel's centre, from the top left of the pass's grid. transition.h has the steps that read
// anywhere.
PIXEL_FN Pixel applyStep(EffectStep step, Pixel pixel, Pixel fetched, F x, F y) {
  if (step.kind == kTakeStep) return taken(fetched, step.values[0]);
  if (step.kind == kSumStep) return summed(pixel, fetched);
  if (step.kind == kGlowStep) return glowing(pixel, fetched);
  if (step.kind == kSharpenStep) return sharpened(pixel, fetched, step.values[0]);
  if (step.kind == kBrightStep) return brightPart(step, pixel);
  if (step.kind == kExposureStep) return dimmed(pixel, F(step.values[0]));
  if (step.kind == kVignetteStep) return vignetted(step, pixel, x, y);
  if (step.kind == kGrainStep) return grained(step, pixel, x, y);
  if (step.kind == kEncodeStep) return inSrgb(pixel, step.values[0] > 0.0f);
  if (step.kind == kDitherStep) return dithered(step, pixel, x, y);
  return toneMapped(pixel, step.kind);
}
