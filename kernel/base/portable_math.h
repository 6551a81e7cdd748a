// The few transcendental functions that lowering needs. The C library's differ between versions in their last
// bits; these use only operations that round alike everywhere, and are good to a few units in the last place.
#pragma once

namespace karat::portable {

struct SinCos {
  double sin;
  double cos;
};

// Exact at right angles, and accurate for any finite angle.
SinCos sinCosDegrees(double degrees);

// In radians. The error grows with the angle, as about 1e-16 of it.
SinCos sinCos(double radians);
inline double sin(double radians) { return sinCos(radians).sin; }
inline double cos(double radians) { return sinCos(radians).cos; }

// From -pi to pi, and 0 at the origin.
double atan2(double y, double x);

// 0 below -708, so that it is never denormal.
double exp(double x);

// The natural logarithm of a finite number over 0.
double log(double x);

}  // namespace karat::portable
