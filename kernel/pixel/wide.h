// Pixels of 64 bits, as half floats or as 16-bit integers, and the mean of a pixel's samples.

// Two channels a word, in memory order.
struct WidePixel {
  U redGreen;
  U blueAlpha;
};

const float kLeastNormalHalf = 6.103515625e-5f;

// Rounds to nearest, ties to even, within the range from 0 to kBrightest. Adding a power of two that is 2^13
// times as large leaves just a half's bits at the bottom of the sum.
PIXEL_FN U halfOf(F value) {
  precise F x = min(max(value, 0.0f), kBrightest);
  U exponent = floatBitsToUint(max(x, kLeastNormalHalf)) & 0x7f800000u;
  U lever = exponent + (13u << 23);
  precise F sum = x + uintBitsToFloat(lever);
  return (floatBitsToUint(sum) - lever) + ((exponent >> 13) - (113u << 10));
}

// A subnormal half has no leading 1, so there the second form is the right one, and the lesser.
PIXEL_FN F floatOfHalf(U bits) {
  F asNormal = uintBitsToFloat((bits << 13) + (112u << 23));
  return min(asNormal, asNormal + asNormal - kLeastNormalHalf);
}

PIXEL_FN WidePixel packHalves(Pixel pixel) {
  precise Ink ink = scaledInk(colourOf(pixel), F(kInverse255));
  WidePixel wide;
  wide.redGreen = halfOf(ink.red) | (halfOf(ink.green) << 16);
  wide.blueAlpha = halfOf(ink.blue) | (halfOf(min(pixel.alpha, 1.0f)) << 16);
  return wide;
}

PIXEL_FN Pixel unpackHalves(WidePixel wide) {
  Pixel pixel;
  pixel.red = floatOfHalf(wide.redGreen & 0xffffu) * 255.0f;
  pixel.green = floatOfHalf(wide.redGreen >> 16) * 255.0f;
  pixel.blue = floatOfHalf(wide.blueAlpha & 0xffffu) * 255.0f;
  pixel.alpha = floatOfHalf(wide.blueAlpha >> 16);
  return pixel;
}

PIXEL_FN U nearestShort(F share, F fullScale) {
  precise F raised = saturate(share) * fullScale + 0.5f;
  return toUint(raised);
}

// As packStraight, in 16 bits.
PIXEL_FN WidePixel packShorts(Pixel pixel) {
  precise Ink ink = unitInkOf(pixel);
  U alpha = nearestShort(pixel.alpha, F(65535.0f));
  F fullScale = select(toFloat(alpha) > 0.0f, F(65535.0f), F(0.0f));
  WidePixel wide;
  wide.redGreen = nearestShort(ink.red, fullScale) | (nearestShort(ink.green, fullScale) << 16);
  wide.blueAlpha = nearestShort(ink.blue, fullScale) | (alpha << 16);
  return wide;
}

// A larger square of samples is averaged by halving it again and again. Four equal pixels give their own
// bits.
PIXEL_FN Pixel meanOfFour(Pixel northWest, Pixel northEast, Pixel southWest, Pixel southEast) {
  return scaled(summed(summed(northWest, southWest), summed(northEast, southEast)), F(0.25f));
}
