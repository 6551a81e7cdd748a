// From depth to ink on a pixel, and from a pixel to its bytes.

// Premultiplied and sRGB-encoded. Colour runs from 0 to 255, and alpha from 0 to 1.
struct Pixel {
  F red;
  F green;
  F blue;
  F alpha;
};

// Straight colour, 0 to 255.
struct Ink {
  F red;
  F green;
  F blue;
};

// From the top three bytes of 0xRRGGBBxx.
PIXEL_FN Ink inkOf(uint word) {
  U bytes = U(word);
  Ink ink;
  ink.red = toFloat(bytes >> 24);
  ink.green = toFloat((bytes >> 16) & 255u);
  ink.blue = toFloat((bytes >> 8) & 255u);
  return ink;
}

// Smoothstep times alpha. It is exactly 0 from depth 0 outward, and constant from depth 1 inward.
PIXEL_FN F opacityAt(F depth, float alpha) {
  F t = saturate(depth);
  return (t * t) * (3.0f * alpha - (2.0f * alpha) * t);
}

// Source-over. Opacity 0 returns the pixel bit for bit, and an alpha of exactly 1 stays exactly 1, because
// the rounding error of `keep` is at most half a unit in the last place of the sum.
PIXEL_FN Pixel blend(Pixel pixel, Ink ink, F opacity) {
  precise F keep = 1.0f - opacity;
  Pixel blended;
  blended.red = pixel.red * keep + ink.red * opacity;
  blended.green = pixel.green * keep + ink.green * opacity;
  blended.blue = pixel.blue * keep + ink.blue * opacity;
  blended.alpha = pixel.alpha * keep + opacity;
  return blended;
}

PIXEL_FN Pixel scaled(Pixel pixel, F factor) {
  Pixel result;
  result.red = pixel.red * factor;
  result.green = pixel.green * factor;
  result.blue = pixel.blue * factor;
  result.alpha = pixel.alpha * factor;
  return result;
}

PIXEL_FN Pixel summed(Pixel a, Pixel b) {
  Pixel sum;
  sum.red = a.red + b.red;
  sum.green = a.green + b.green;
  sum.blue = a.blue + b.blue;
  sum.alpha = a.alpha + b.alpha;
  return sum;
}

// The same as blend, for a premultiplied source.
PIXEL_FN Pixel over(Pixel pixel, Pixel source) { return summed(scaled(pixel, 1.0f - source.alpha), source); }

// 255 times this rounds to exactly 1.
const float kInverse255 = 0.003921569f;

// From a path's coverage, 0 to 255.
PIXEL_FN F opacityOfCoverage(F coverage, float alpha) { return coverage * kInverse255 * alpha; }

// One step of a filter's weighted sum. Taps are always added in order.
PIXEL_FN F withTap(F sum, F value, float weight) { return sum + value * weight; }

PIXEL_FN Pixel backgroundPixel(uint rgba) {
  Ink ink = inkOf(rgba);
  Pixel pixel;
  pixel.alpha = toFloat(U(rgba & 255u)) * kInverse255;
  pixel.red = ink.red * pixel.alpha;
  pixel.green = ink.green * pixel.alpha;
  pixel.blue = ink.blue * pixel.alpha;
  return pixel;
}

PIXEL_FN F glowDistance(GlowPass core, F squaredDistance) {
  precise float bands = core.rim * core.sharpness;
  return root(squaredDistance, bands > kRoughRootReach);
}

PIXEL_FN Ink glowInk(GlowPass pass) {
  Ink ink;
  ink.red = F(pass.red);
  ink.green = F(pass.green);
  ink.blue = F(pass.blue);
  return ink;
}

PIXEL_FN F glowOpacity(GlowPass pass, F distanceToPath) {
  precise F depth = (pass.rim - distanceToPath) * pass.sharpness;
  return opacityAt(depth, pass.alpha);
}

PIXEL_FN Pixel blendGlowPass(Pixel pixel, GlowPass pass, F distanceToPath) {
  return blend(pixel, glowInk(pass), glowOpacity(pass, distanceToPath));
}

PIXEL_FN U nearestByte(F value) {
  precise F raised = min(value, 255.0f) + 0.5f;
  return toUint(raised);
}

// RGBA8 in memory order, for a pixel whose alpha is 1.
PIXEL_FN U packOpaque(Pixel pixel) {
  return nearestByte(pixel.red) | (nearestByte(pixel.green) << 8) | (nearestByte(pixel.blue) << 16) |
         0xff000000u;
}

// Straight RGBA8 in memory order; all zero if alpha rounds to zero. At alpha 1 it equals packOpaque.
PIXEL_FN U packStraight(Pixel pixel) {
  precise F alpha = pixel.alpha * 255.0f;
  precise F scale = select(pixel.alpha < 1.0f, reciprocal(max(pixel.alpha, 0.001f)), F(1.0f));
  precise F raised = alpha + 0.5f;
  precise F visibleScale = select(raised < 1.0f, F(0.0f), scale);
  precise F red = pixel.red * visibleScale;
  precise F green = pixel.green * visibleScale;
  precise F blue = pixel.blue * visibleScale;
  return nearestByte(red) | (nearestByte(green) << 8) | (nearestByte(blue) << 16) |
         (nearestByte(alpha) << 24);
}
