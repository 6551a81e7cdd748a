// Sampling images and offscreen targets. The includer supplies a type Texels, and to read it:
//   U texelWord(Texels, U index)       of an image
//   Pixel texelFloats(Texels, U index)  of a target

// A whole coordinate, brought onto the texture.
PIXEL_FN F wrappedTexel(F index, float size, float inverseSize, uint extend) {
  F folded = index;
  if (extend == kRepeat) folded = index - size * floor((index + 0.5f) * inverseSize);
  if (extend == kReflect) {
    F period = (size + size) * floor((index + 0.5f) * (0.5f * inverseSize) + 0.5f);
    folded = abs(index + 0.5f - period) - 0.5f;
  }
  return min(max(folded, 0.0f), size - 1.0f);
}

// One row or column of texels, and its share of the sample.
struct Tap {
  U index;
  F weight;
};

PIXEL_FN Tap tapAt(F index, F weight, uint size, float inverseSize, uint extend) {
  precise F wrapped = wrappedTexel(index, float(size), inverseSize, extend);
  Tap tap;
  tap.index = toUint(wrapped);
  tap.weight = extend == kClear ? select(abs(wrapped - index) > 0.5f, F(0.0f), weight) : weight;
  return tap;
}

PIXEL_FN Pixel weightedTexel(PaintRecord paint, Texels texels, Tap column, Tap row) {
  U index = row.index * paint.width + column.index;
  precise F weight = column.weight * row.weight;
  if (paint.kind == kTarget) return scaled(texelFloats(texels, index), weight);
  U word = texelWord(texels, index);
  Pixel texel;
  texel.alpha = toFloat(word >> 24) * kInverse255 * weight;
  texel.red = toFloat(word & 255u) * texel.alpha;
  texel.green = toFloat((word >> 8) & 255u) * texel.alpha;
  texel.blue = toFloat((word >> 16) & 255u) * texel.alpha;
  return texel;
}

PIXEL_FN Pixel sampleTexture(PaintRecord paint, Texels texels, F x, F y) {
  PaintPoint at = paintPointOf(paint, x, y);
  if ((paint.flags & kForeshortened) != 0u) {
    precise F scale = reciprocal(max(paint.values[2] * y + paint.values[3], 1e-3f));
    at.u = at.u * scale;
    at.v = at.v * scale;
  }
  uint extend = paint.flags & kExtendMask;
  if ((paint.flags & kBilinear) == 0u) {
    return weightedTexel(paint, texels, tapAt(floor(at.u), F(1.0f), paint.width, paint.values[0], extend),
                         tapAt(floor(at.v), F(1.0f), paint.height, paint.values[1], extend));
  }
  precise F u = at.u - 0.5f;
  precise F v = at.v - 0.5f;
  precise F right = u - floor(u);
  precise F down = v - floor(v);
  Tap west = tapAt(floor(u), 1.0f - right, paint.width, paint.values[0], extend);
  Tap east = tapAt(floor(u) + 1.0f, right, paint.width, paint.values[0], extend);
  Tap north = tapAt(floor(v), 1.0f - down, paint.height, paint.values[1], extend);
  Tap south = tapAt(floor(v) + 1.0f, down, paint.height, paint.values[1], extend);
  return summed(summed(weightedTexel(paint, texels, west, north), weightedTexel(paint, texels, east, north)),
                summed(weightedTexel(paint, texels, west, south), weightedTexel(paint, texels, east, south)));
}

PIXEL_FN Pixel blendTexture(Pixel pixel, Shape shape, Lights lights, PaintRecord paint, Texels texels, F x,
                            F y, F opacity) {
  Pixel source = sampleTexture(paint, texels, x, y);
  if ((paint.flags & kAlphaOnly) != 0u)
    return blend(pixel, inkOfShape(shape, lights), source.alpha * opacity);
  if ((paint.flags & kFromLinearLight) != 0u) source = transferred(source, false);
  // What a target holds was lit as it was drawn.
  if (paint.kind == kImage) source = litPixel(source, shape, lights);
  return over(pixel, scaled(source, opacity));
}
