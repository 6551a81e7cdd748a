// Putting an isolated layer onto what lies under it: masks, and the blend modes of CSS Compositing Level 1.
// Colours here are straight, from 0 to 1.

PIXEL_FN Pixel masked(Pixel pixel, Pixel mask, uint mode, float gain) {
  if ((mode & kMaskInLinearLight) != 0u) mask = transferred(mask, true);
  precise F luminance = (0.2125f * mask.red + 0.7154f * mask.green + 0.0721f * mask.blue) * kInverse255;
  precise F share = saturate(((mode & kMaskByLuminance) != 0u ? luminance : mask.alpha) * gain);
  precise F rest = 1.0f - share;
  return scaled(pixel, (mode & kMaskInverted) != 0u ? rest : share);
}

PIXEL_FN F hardLight(F under, F top) {
  F twice = top + top;
  return select(top > 0.5f, under + (twice - 1.0f) * (1.0f - under), under * twice);
}

PIXEL_FN F softLight(F under, F top) {
  F lifted = select(under > 0.25f, root(under, false), ((16.0f * under - 12.0f) * under + 4.0f) * under);
  return under + (top + top - 1.0f) * select(top > 0.5f, lifted - under, under * (1.0f - under));
}

// At most 1. Un-premultiplying leaves a little noise, which must not decide what 0 / 0 comes to.
PIXEL_FN F dodgeRatio(F numerator, F denominator) {
  return min(max(numerator - 1e-5f, 0.0f) * reciprocal(max(denominator, 1e-6f)), 1.0f);
}

PIXEL_FN F mixChannel(uint mode, F under, F top) {
  if (mode == kMultiply) return under * top;
  if (mode == kScreen) return under + top - under * top;
  if (mode == kOverlay) return hardLight(top, under);
  if (mode == kDarken) return min(under, top);
  if (mode == kLighten) return max(under, top);
  if (mode == kColourDodge) return dodgeRatio(under, 1.0f - top);
  if (mode == kColourBurn) return 1.0f - dodgeRatio(1.0f - under, top);
  if (mode == kHardLight) return hardLight(under, top);
  if (mode == kSoftLight) return softLight(under, top);
  if (mode == kDifference) return abs(under - top);
  return under + top - 2.0f * under * top;
}

PIXEL_FN F lumaOf(Ink ink) { return 0.3f * ink.red + 0.59f * ink.green + 0.11f * ink.blue; }
PIXEL_FN F leastOf(Ink ink) { return min(min(ink.red, ink.green), ink.blue); }
PIXEL_FN F greatestOf(Ink ink) { return max(max(ink.red, ink.green), ink.blue); }
PIXEL_FN F chromaOf(Ink ink) { return greatestOf(ink) - leastOf(ink); }

// The hue of `ink`, with its chroma multiplied by `gain`, or by as much of that as fits at the given luma.
PIXEL_FN Ink recoloured(Ink ink, F gain, F luma) {
  precise F own = lumaOf(ink);
  precise F roomBelow = luma * reciprocal(max(own - leastOf(ink), 1e-12f));
  precise F roomAbove = (1.0f - luma) * reciprocal(max(greatestOf(ink) - own, 1e-12f));
  precise F spread = min(gain, min(roomBelow, roomAbove));
  Ink result;
  result.red = luma + (ink.red - own) * spread;
  result.green = luma + (ink.green - own) * spread;
  result.blue = luma + (ink.blue - own) * spread;
  return result;
}

// A grey has no hue to keep.
PIXEL_FN F chromaGain(Ink from, Ink to) {
  precise F chroma = chromaOf(from);
  return select(chroma > 1e-5f, chromaOf(to) * reciprocal(max(chroma, 1e-5f)), F(0.0f));
}

PIXEL_FN Ink mixInks(uint mode, Ink under, Ink top) {
  if (mode == kHue) return recoloured(top, chromaGain(top, under), lumaOf(under));
  if (mode == kSaturation) return recoloured(under, chromaGain(under, top), lumaOf(under));
  if (mode == kColour) return recoloured(top, F(1.0f), lumaOf(under));
  if (mode == kLuminosity) return recoloured(under, F(1.0f), lumaOf(top));
  Ink ink;
  ink.red = mixChannel(mode, under.red, top.red);
  ink.green = mixChannel(mode, under.green, top.green);
  ink.blue = mixChannel(mode, under.blue, top.blue);
  return ink;
}

// Some modes carry over to light above white. The rest are defined only up to white, and clip it.
PIXEL_FN F mixLight(uint mode, F under, F top, F clipped) {
  if (mode == kScreen) return under + top - min(under, 1.0f) * min(top, 1.0f);
  if (mode == kMultiply || mode == kDarken || mode == kLighten || mode == kDifference)
    return min(mixChannel(mode, under, top), kBrightest);
  return clipped;
}

PIXEL_FN Ink mixPixels(uint mode, bool aboveWhite, Pixel pixel, Pixel layer) {
  Ink ink = mixInks(mode, straightOf(pixel), straightOf(layer));
  ink.red = saturate(ink.red);
  ink.green = saturate(ink.green);
  ink.blue = saturate(ink.blue);
  if (!aboveWhite) return ink;
  Ink under = unitInkOf(pixel);
  Ink top = unitInkOf(layer);
  ink.red = mixLight(mode, under.red, top.red, ink.red);
  ink.green = mixLight(mode, under.green, top.green, ink.green);
  ink.blue = mixLight(mode, under.blue, top.blue, ink.blue);
  return ink;
}

// Where the layer is empty this returns the pixel bit for bit, so lanes may skip such places.
PIXEL_FN Pixel blendLayer(Pixel pixel, Pixel layer, uint flaggedMode, float opacity) {
  uint mode = flaggedMode & kBlendModeMask;
  bool aboveWhite = (flaggedMode & kBlendsAboveWhite) != 0u;
  Pixel source = scaled(layer, F(opacity));
  if (mode == kNormal) return over(pixel, source);
  Pixel result;
  if (mode == kAdd) {
    float most = aboveWhite ? kBrightest * 255.0f : 255.0f;
    result.red = min(pixel.red + source.red, max(pixel.red, most));
    result.green = min(pixel.green + source.green, max(pixel.green, most));
    result.blue = min(pixel.blue + source.blue, max(pixel.blue, most));
    result.alpha = min(pixel.alpha + source.alpha, max(pixel.alpha, 1.0f));
    return result;
  }
  Ink mixed = mixPixels(mode, aboveWhite, pixel, layer);
  precise F overlap = pixel.alpha * source.alpha * 255.0f;
  precise F bare = 1.0f - pixel.alpha;
  result.red = source.red * bare + mixed.red * overlap;
  result.green = source.green * bare + mixed.green * overlap;
  result.blue = source.blue * bare + mixed.blue * overlap;
  result.alpha = source.alpha;
  return over(pixel, result);
}
