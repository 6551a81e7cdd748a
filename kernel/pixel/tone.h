// Tone curves: from a scene's light to a display's. Both are linear and straight, with 1 as white.

// One row of a colour matrix.
PIXEL_FN F weighted(Ink ink, float red, float green, float blue) {
  return ink.red * red + ink.green * green + ink.blue * blue;
}

PIXEL_FN F reinhardCurve(F x) { return x * reciprocal(1.0f + x); }

PIXEL_FN Ink reinhard(Ink ink) {
  Ink shown;
  shown.red = reinhardCurve(ink.red);
  shown.green = reinhardCurve(ink.green);
  shown.blue = reinhardCurve(ink.blue);
  return shown;
}

PIXEL_FN F acesCurve(F x) {
  return (x * (x + 0.0245786f) - 0.000090537f) * reciprocal(x * (0.983729f * x + 0.432951f) + 0.238081f);
}

// Stephen Hill's fit of the ACES reference rendering and sRGB output transforms.
PIXEL_FN Ink aces(Ink ink) {
  Ink curved;
  curved.red = acesCurve(weighted(ink, 0.59719f, 0.35458f, 0.04823f));
  curved.green = acesCurve(weighted(ink, 0.076f, 0.90834f, 0.01566f));
  curved.blue = acesCurve(weighted(ink, 0.0284f, 0.13383f, 0.83777f));
  Ink shown;
  shown.red = saturate(weighted(curved, 1.60475f, -0.53108f, -0.07367f));
  shown.green = saturate(weighted(curved, -0.10208f, 1.10813f, -0.00605f));
  shown.blue = saturate(weighted(curved, -0.00327f, -0.07276f, 1.07602f));
  return shown;
}

// For normal x > 0, within 5e-5. It is exact at powers of two, so it has no steps there.
PIXEL_FN F stopsOf(F x) {
  U bits = floatBitsToUint(x);
  F t = uintBitsToFloat((bits & 0x7fffffu) | 0x3f800000u) - 1.0f;
  F bulge = 0.44241858f + t * (-0.26957801f + t * (0.1505332f - t * 0.044873955f));
  return (toFloat(bits >> 23) - 127.0f) + (t + t * (1.0f - t) * bulge);
}

// Over the 16.5 stops from -12.47393. The published polynomial is written about the middle of that range,
// where its terms no longer all but cancel.
PIXEL_FN F agxCurve(F x) {
  F u = saturate((stopsOf(max(x, 1e-10f)) + 12.47393f) * 0.060606064f) - 0.5f;
  return 0.2914925f +
         u * (1.7404f + u * (2.42405f + u * (-4.548f + u * (-10.265f + u * (6.36f + u * 15.5f)))));
}

// AgX gives values for a display with a gamma of 2.2.
PIXEL_FN F displayLight(F value) {
  F x = saturate(value);
  return x * x * fourFifthsPower(root(root(x, false), false));
}

// Troy Sobotka's AgX, with Benjamin Wrensch's polynomial for its contrast curve.
PIXEL_FN Ink agx(Ink ink) {
  Ink curved;
  curved.red = agxCurve(weighted(ink, 0.84247906f, 0.0784336f, 0.07922375f));
  curved.green = agxCurve(weighted(ink, 0.04232824f, 0.87846864f, 0.07916613f));
  curved.blue = agxCurve(weighted(ink, 0.04237565f, 0.0784336f, 0.87914297f));
  Ink shown;
  shown.red = displayLight(weighted(curved, 1.196879f, -0.09802088f, -0.09902974f));
  shown.green = displayLight(weighted(curved, -0.05289685f, 1.1519031f, -0.09896118f));
  shown.blue = displayLight(weighted(curved, -0.05297164f, -0.09804345f, 1.1510737f));
  return shown;
}
