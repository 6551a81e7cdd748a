// The steps of a post chain, on premultiplied linear light. See effect_record.h for their values.

// Keeps a chain of gains from overflowing, and a difference from going under black.
PIXEL_FN Pixel withBoundedColour(Pixel pixel, Ink ink) {
  const float kMost = kBrightest * 255.0f;
  pixel.red = min(max(ink.red, 0.0f), kMost);
  pixel.green = min(max(ink.green, 0.0f), kMost);
  pixel.blue = min(max(ink.blue, 0.0f), kMost);
  return pixel;
}

PIXEL_FN Pixel dimmed(Pixel pixel, F factor) {
  return withBoundedColour(pixel, scaledInk(colourOf(pixel), factor));
}

PIXEL_FN Pixel brightPart(EffectStep step, Pixel pixel) {
  F brightness = greatestOf(colourOf(pixel));
  F excess = brightness - step.values[0];
  F intoKnee = min(max(excess + step.values[1], 0.0f), step.values[1] + step.values[1]);
  F kept = max(intoKnee * intoKnee * step.values[2], excess);
  return scaled(pixel, kept * reciprocal(max(brightness, 1e-6f)) * step.values[3]);
}

// Straight alpha cannot hold light where nothing covers the pixel, so a glow brings its own cover.
PIXEL_FN Pixel glowing(Pixel pixel, Pixel glow) {
  Pixel result = withBoundedColour(pixel, colourOf(summed(pixel, glow)));
  result.alpha = pixel.alpha + (1.0f - pixel.alpha) * min(greatestOf(colourOf(glow)) * kInverse255, 1.0f);
  return result;
}

PIXEL_FN Pixel sharpened(Pixel pixel, Pixel blurred, float amount) {
  Ink ink;
  ink.red = pixel.red + (pixel.red - blurred.red) * amount;
  ink.green = pixel.green + (pixel.green - blurred.green) * amount;
  ink.blue = pixel.blue + (pixel.blue - blurred.blue) * amount;
  return withBoundedColour(pixel, ink);
}

PIXEL_FN Pixel toneMapped(Pixel pixel, uint kind) {
  Ink ink = unitInkOf(pixel);
  if (kind == kReinhardStep) return withUnitInk(pixel, reinhard(ink));
  if (kind == kAcesStep) return withUnitInk(pixel, aces(ink));
  return withUnitInk(pixel, agx(ink));
}

PIXEL_FN Pixel vignetted(EffectStep step, Pixel pixel, F x, F y) {
  F fromCentre = hypotenuse(x * step.values[0] - 1.0f, y * step.values[1] - 1.0f, false);
  return dimmed(pixel, 1.0f - opacityAt(fromCentre * step.values[3] - step.values[2], step.values[4]));
}

// The finaliser of MurmurHash3, over a pixel's place and a seed.
PIXEL_FN U hashOfPixel(F x, F y, uint seed) {
  U hash = (toUint(x) | (toUint(y) << 16)) * 0x9e3779b1u + seed;
  hash = (hash ^ (hash >> 16)) * 0x85ebca6bu;
  hash = (hash ^ (hash >> 13)) * 0xc2b2ae35u;
  return hash ^ (hash >> 16);
}

// Even from -0.5 to 0.5, for 16 bits of a hash.
PIXEL_FN F evenNoise(U bits) { return (toFloat(bits) - 32767.5f) * 1.52587890625e-5f; }

// Noise that grows as the root of the light looks equally strong in shadows and highlights, keeps the mean,
// and leaves black alone.
PIXEL_FN Pixel grained(EffectStep step, Pixel pixel, F x, F y) {
  U hash = hashOfPixel(x, y, step.seed);
  F noise = (evenNoise(hash >> 16) + evenNoise(hash & 0xffffu)) * step.values[0];
  F cover = pixel.alpha * 255.0f;
  Ink ink;
  ink.red = pixel.red + noise * root(pixel.red * cover, false);
  ink.green = pixel.green + noise * root(pixel.green * cover, false);
  ink.blue = pixel.blue + noise * root(pixel.blue * cover, false);
  return withBoundedColour(pixel, ink);
}

PIXEL_FN Pixel inSrgb(Pixel pixel, bool fine) {
  precise Ink light = unitInkOf(pixel);
  Ink ink;
  ink.red = encodedFromLight(light.red, fine);
  ink.green = encodedFromLight(light.green, fine);
  ink.blue = encodedFromLight(light.blue, fine);
  return withUnitInk(pixel, ink);
}

PIXEL_FN Pixel dithered(EffectStep step, Pixel pixel, F x, F y) {
  F noise = evenNoise(hashOfPixel(x, y, step.seed) >> 16) * step.values[0] * pixel.alpha;
  Ink ink;
  ink.red = pixel.red + noise;
  ink.green = pixel.green + noise;
  ink.blue = pixel.blue + noise;
  return withBoundedColour(pixel, ink);
}
