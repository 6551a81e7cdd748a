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

PIXEL_FN Pixel backgroundPixel(uint rgba) {
  Ink ink = inkOf(rgba);
  Pixel pixel;
  // 255 times this constant rounds to exactly 1.
  pixel.alpha = toFloat(U(rgba & 255u)) * 0.003921569f;
  pixel.red = ink.red * pixel.alpha;
  pixel.green = ink.green * pixel.alpha;
  pixel.blue = ink.blue * pixel.alpha;
  return pixel;
}

PIXEL_FN F glowDistance(GlowPass core, F squaredDistance) {
  precise float bands = core.rim * core.sharpness;
  return root(squaredDistance, bands > kRoughRootReach);
}

PIXEL_FN Pixel blendGlowPass(Pixel pixel, GlowPass pass, F distanceToPath) {
  Ink ink;
  ink.red = F(pass.red);
  ink.green = F(pass.green);
  ink.blue = F(pass.blue);
  precise F depth = (pass.rim - distanceToPath) * pass.sharpness;
  return blend(pixel, ink, opacityAt(depth, pass.alpha));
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
