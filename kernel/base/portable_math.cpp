#include "kernel/base/portable_math.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace karat::portable {
namespace {

using std::numbers::pi;

// Of `radians`, at most an eighth of a turn, plus whole quarter turns. Taylor's series, nested.
SinCos sinCosAfterQuarters(double radians, double quarters) {
  const double square = radians * radians;
  double sine = 1;
  double cosine = 1;
  for (int n = 16; n > 0; n -= 2) {
    sine = 1 - sine * square * (1.0 / (n * (n + 1)));
    cosine = 1 - cosine * square * (1.0 / (n * (n - 1)));
  }
  sine *= radians;
  const double quadrant = quarters - 4 * std::floor(quarters / 4);
  if (quadrant == 0) return {sine, cosine};
  if (quadrant == 1) return {cosine, -sine};
  if (quadrant == 2) return {-sine, -cosine};
  return {-cosine, sine};
}

// For 0 to 1.
double arcTangent(double slope) {
  // Halving the angle twice leaves a series that converges quickly.
  for (int i = 0; i < 2; ++i) slope /= 1 + std::sqrt(1 + slope * slope);
  double sum = 0;
  for (int n = 23; n > 0; n -= 2) sum = 1.0 / n - sum * slope * slope;
  return 4 * slope * sum;
}

}  // namespace

SinCos sinCosDegrees(double degrees) {
  degrees = std::fmod(degrees, 360);  // exact by definition, so alike everywhere
  const double quarters = std::floor(degrees / 90 + 0.5);
  return sinCosAfterQuarters((degrees - 90 * quarters) * (pi / 180), quarters);
}

SinCos sinCos(double radians) {
  radians = std::fmod(radians, 2 * pi);
  const double quarters = std::floor(radians / (pi / 2) + 0.5);
  return sinCosAfterQuarters(radians - quarters * (pi / 2), quarters);
}

double atan2(double y, double x) {
  const double across = std::abs(x);
  const double up = std::abs(y);
  if (across == 0 && up == 0) return 0;
  double angle = up > across ? pi / 2 - arcTangent(across / up) : arcTangent(up / across);
  if (x < 0) angle = pi - angle;
  return y < 0 ? -angle : angle;
}

double exp(double x) {
  if (std::isnan(x)) return x;
  if (x < -708) return 0;
  x = std::min(x, 710.0);
  // ln 2 in two parts. The first is short, so its product with `doublings` is exact.
  constexpr double kLn2High = 0x1.62e42feep-1;
  constexpr double kLn2Low = 0x1.a39ef35793c76p-33;
  const double doublings = std::floor(x * std::numbers::log2e + 0.5);
  const double rest = x - doublings * kLn2High - doublings * kLn2Low;
  double sum = 1;
  for (int n = 13; n > 0; --n) sum = 1 + sum * rest * (1.0 / n);
  return std::ldexp(sum, static_cast<int>(doublings));
}

double log(double x) {
  int doublings = 0;
  double mantissa = std::frexp(x, &doublings);
  if (mantissa < 1 / std::numbers::sqrt2) {
    mantissa *= 2;
    --doublings;
  }
  // Twice the inverse hyperbolic tangent of this, which is at most 0.172 in size.
  const double ratio = (mantissa - 1) / (mantissa + 1);
  double sum = 0;
  for (int n = 21; n > 0; n -= 2) sum = 1.0 / n + sum * ratio * ratio;
  return doublings * std::numbers::ln2 + 2 * ratio * sum;
}

}  // namespace karat::portable
