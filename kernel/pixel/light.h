// Linear light: to and from sRGB, finely enough for 16 bits, and the colours of lit shapes. The includer
// supplies a type Lights, and to read it:
//   Light lightAt(Lights, uint index)

// The largest half float.
const float kBrightest = 65504.0f;

// Within 6e-6, from 0.3 to 1.
PIXEL_FN F fourFifthsPower(F x) {
  F d = 1.0f - x;
  F high = 0.047179433f + d * (-0.057793095f + d * 0.069560638f);
  return 1.0f - d * (0.79999675f + d * (0.080331942f + d * (0.026699251f + d * high)));
}

// Both of these clamp to the range from 0 to 1.
PIXEL_FN F lightFromEncoded(F value) {
  precise F x = saturate(value);
  F base = x * 0.9478673f + 0.0521327f;
  return select(x > 0.04045f, base * base * fourFifthsPower(root(base, true)), x * 0.07739938f);
}

PIXEL_FN F encodedFromLight(F value, bool fine) {
  precise F x = saturate(value);
  F d = 1.0f - root(root(x, fine), fine);
  F high = -0.042504191f + d * (0.034518857f - d * 0.042474774f);
  F curve = 1.0f - d * (1.7583363f + d * (-0.58638816f + d * (-0.061064519f + d * high)));
  return select(x > 0.0031308f, curve, x * 12.92f);
}

PIXEL_FN Ink scaledInk(Ink ink, F factor) {
  Ink result;
  result.red = ink.red * factor;
  result.green = ink.green * factor;
  result.blue = ink.blue * factor;
  return result;
}

PIXEL_FN Ink colourOf(Pixel pixel) {
  Ink ink;
  ink.red = pixel.red;
  ink.green = pixel.green;
  ink.blue = pixel.blue;
  return ink;
}

PIXEL_FN Pixel withColour(Pixel pixel, Ink ink) {
  pixel.red = ink.red;
  pixel.green = ink.green;
  pixel.blue = ink.blue;
  return pixel;
}

// Straight, with 1 as white, and not clamped.
PIXEL_FN Ink unitInkOf(Pixel pixel) {
  F scale = F(kInverse255);
  B translucent = pixel.alpha < 1.0f;
  if (anyLane(translucent))
    scale = select(translucent, reciprocal(max(pixel.alpha, 1e-6f)) * kInverse255, scale);
  return scaledInk(colourOf(pixel), scale);
}

// The way back.
PIXEL_FN Pixel withUnitInk(Pixel pixel, Ink ink) {
  return withColour(pixel, scaledInk(ink, pixel.alpha * 255.0f));
}

PIXEL_FN Ink lightFromEncodedInk(Ink ink) {
  Ink light;
  light.red = lightFromEncoded(ink.red);
  light.green = lightFromEncoded(ink.green);
  light.blue = lightFromEncoded(ink.blue);
  return light;
}

PIXEL_FN Pixel inLinearLight(Pixel encoded) {
  return withUnitInk(encoded, lightFromEncodedInk(unitInkOf(encoded)));
}

// What a pass starts from.
PIXEL_FN Pixel clearedPixel(uint background, bool linear) {
  Pixel pixel = backgroundPixel(background);
  if (linear) pixel = inLinearLight(pixel);
  return pixel;
}

PIXEL_FN bool isLit(Shape shape) { return (shape.style & kLit) != 0u; }

// A shape's own colour, as its pass blends it.
PIXEL_FN Ink inkOfShape(Shape shape, Lights lights) {
  if (!isLit(shape)) return inkOf(shape.style);
  Light light = lightAt(lights, shape.style >> 8);
  Ink ink;
  ink.red = F(light.red);
  ink.green = F(light.green);
  ink.blue = F(light.blue);
  return ink;
}

// The same for an sRGB-encoded colour that the shape finds at a pixel, as in a gradient or an image.
PIXEL_FN Ink litInk(Ink encoded, Shape shape, Lights lights) {
  if (!isLit(shape)) return encoded;
  return scaledInk(lightFromEncodedInk(scaledInk(encoded, F(kInverse255))),
                   F(lightAt(lights, shape.style >> 8).intensity * 255.0f));
}

PIXEL_FN Pixel litPixel(Pixel encoded, Shape shape, Lights lights) {
  if (!isLit(shape)) return encoded;
  Pixel pixel = inLinearLight(encoded);
  return withColour(pixel, scaledInk(colourOf(pixel), F(lightAt(lights, shape.style >> 8).intensity)));
}
