// Roots and reciprocals from the operations that round alike on every processor.
//
// The files of this folder compile as GLSL, and as C++ once for each instruction set, so those that hold
// functions have no include guard. The includer supplies:
//   F, U, B    a float, a uint and a bool for each pixel: scalars in GLSL, vectors in C++
//   select, both, anyLane, min, max, abs, floor, floatBitsToUint, uintBitsToFloat, toFloat, toUint
//   PIXEL_FN   starts a function; in GLSL it forbids fusing in whatever feeds the result
//   precise    the same for a local that feeds a condition or a struct

PIXEL_FN F saturate(F x) { return min(max(x, 0.0f), 1.0f); }

// Halving the exponent gives 1 / sqrt(x), times a factor between 0.866 and 0.919.
PIXEL_FN F guessInverseRoot(F x) { return uintBitsToFloat(0x5f200000u - (floatBitsToUint(x) >> 1)); }

// Beyond this many band widths the error of a rough root would show.
const float kRoughRootReach = 24.0f;

// For x >= 0. The relative error is under 2e-5, or under 2e-7 when `fine`.
PIXEL_FN F root(F x, bool fine) {
  F guess = guessInverseRoot(x);
  F estimate = x * guess;
  // That factor is sqrt(miss). Over so narrow a range, a parabola through Chebyshev nodes undoes it.
  F miss = estimate * guess;
  F correction = 2.1021264f + miss * (-1.7603542f + miss * 0.6627928f);
  F rough = estimate * correction;
  if (!fine) return rough;
  return rough + (x - rough * rough) * (guess * correction * 0.5f);
}

// For x >= 0, the float nearest to its root, or 0 for a denormal. IEEE 754 asks just that of a processor's
// own instruction, so an includer that has one defines PIXEL_IEEE_ROOT as it. Vulkan asks for less.
PIXEL_FN F nearestRoot(F x) {
#ifdef PIXEL_IEEE_ROOT
  return PIXEL_IEEE_ROOT(x);
#else
  // Powers of four are taken out, which leaves from 1 to 4. Its root is then counted in units of 2^-23.
  U fours = (floatBitsToUint(x) + (1u << 23)) >> 24;
  F reduced = uintBitsToFloat(floatBitsToUint(x) - (fours << 24) + (64u << 24));
  U near = toUint(root(reduced, true) * 8388608.0f);
  // That is at most one unit out, so the excess is small, and what overflows does not matter.
  U excess = (toUint(reduced * 8388608.0f) << 23) - near * near;
  U nearest = near + ((near - excess) >> 31) - ((near + excess - 1u) >> 31);
  return select(x < 1.17549435e-38f, F(0.0f), uintBitsToFloat(nearest + ((fours + 62u) << 23)));
#endif
}

PIXEL_FN F hypotenuse(F x, F y, bool fine) { return root(x * x + y * y, fine); }

// For normal x > 0. Each Newton step squares the first guess's error of 5%.
PIXEL_FN F reciprocal(F x) {
  F guess = uintBitsToFloat(0x7ef311c7u - floatBitsToUint(x));
  F better = guess * (2.0f - x * guess);
  F good = better * (2.0f - x * better);
  return good * (2.0f - x * good);
}
