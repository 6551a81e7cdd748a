// Between sRGB-encoded values and linear light, by polynomials that are within 0.06 of an 8-bit level.

// Both from 0 to 1.
PIXEL_FN F linearFromEncoded(F x) {
  F curve =
      0.00091557257f +
      x * (0.032776547f + x * (0.51917503f + x * (0.66771282f + x * (-0.30799498f + x * 0.087524532f))));
  return select(x > 0.04045f, curve, x * 0.07739938f);
}

PIXEL_FN F encodedFromLinear(F x) {
  F fourthRoot = root(root(max(x, 0.0f), false), false);
  F curve = -0.071750148f + fourthRoot * (0.25575155f + fourthRoot * (0.9526267f - fourthRoot * 0.13684061f));
  return select(x > 0.0031308f, curve, x * 12.92f);
}

// From 0 to 1.
PIXEL_FN Ink straightOf(Pixel pixel) {
  precise F scale = reciprocal(max(pixel.alpha, 1e-6f) * 255.0f);
  Ink ink;
  ink.red = saturate(pixel.red * scale);
  ink.green = saturate(pixel.green * scale);
  ink.blue = saturate(pixel.blue * scale);
  return ink;
}

PIXEL_FN Pixel transferred(Pixel pixel, bool toLinear) {
  Ink ink = straightOf(pixel);
  precise F scale = pixel.alpha * 255.0f;
  Pixel result;
  result.red = (toLinear ? linearFromEncoded(ink.red) : encodedFromLinear(ink.red)) * scale;
  result.green = (toLinear ? linearFromEncoded(ink.green) : encodedFromLinear(ink.green)) * scale;
  result.blue = (toLinear ? linearFromEncoded(ink.blue) : encodedFromLinear(ink.blue)) * scale;
  result.alpha = pixel.alpha;
  return result;
}
