// One step of an effect pass, on one pixel. Lanes know how steps read their inputs, but not their kinds.

// An input of floats.
struct Source {
  Texels texels;
  uint width;
  uint height;
};

// Only what the step's way of reading names is set.
struct StepInputs {
  Pixel fetched;
  Source first;
  Source second;
};

// The pixel that holds a point.
PIXEL_FN Pixel texelAt(Source source, F x, F y) {
  precise F column = min(max(x, 0.0f), float(source.width - 1u));
  precise F row = min(max(y, 0.0f), float(source.height - 1u));
  return texelFloats(source.texels, toUint(row) * source.width + toUint(column));
}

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

// (x, y) is the pixel's centre, from the top left of the pass's grid.
PIXEL_FN Pixel applyStep(EffectStep step, Pixel pixel, StepInputs inputs, F x, F y) {
  if (step.kind == kTakeStep) return taken(inputs.fetched, step.values[0]);
  if (step.kind == kSumStep) return summed(pixel, inputs.fetched);
  if (step.kind == kGlowStep) return glowing(pixel, inputs.fetched);
  if (step.kind == kSharpenStep) return sharpened(pixel, inputs.fetched, step.values[0]);
  if (step.kind == kBrightStep) return brightPart(step, pixel);
  if (step.kind == kExposureStep) return dimmed(pixel, F(step.values[0]));
  if (step.kind == kVignetteStep) return vignetted(step, pixel, x, y);
  if (step.kind == kGrainStep) return grained(step, pixel, x, y);
  if (step.kind == kEncodeStep) return inSrgb(pixel, step.values[0] > 0.0f);
  if (step.kind == kDitherStep) return dithered(step, pixel, x, y);
  return toneMapped(pixel, step.kind);
}
