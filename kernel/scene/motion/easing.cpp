// The families and their constants are Robert Penner's, which CSS tools and game engines share.
#include "kernel/scene/motion/easing.h"

#include <numbers>

#include "kernel/base/portable_math.h"

namespace karat {
namespace {

using Key = v1::Keyframe;

enum class Family { Quad, Cubic, Back, Elastic, Bounce };
static_assert(Key::BOUNCE_IN_OUT - Key::QUAD_IN == 3 * static_cast<int>(Family::Bounce) + 2);

// A ball dropped from rest, which keeps half its speed at each of three bounces.
double droppedBall(double progress) {
  const double time = 2.75 * progress;
  if (time < 1) return time * time;
  const auto arc = [&](double top, double half) { return 1 - half * half + (time - top) * (time - top); };
  return time < 2 ? arc(1.5, 0.5) : time < 2.5 ? arc(2.25, 0.25) : arc(2.625, 0.125);
}

// As half of an IN_OUT curve, the springy ones swing wider, to make up for being drawn at half the size.
double easeIn(Family family, double x, bool half) {
  switch (family) {
    case Family::Quad:
      return x * x;
    case Family::Cubic:
      return x * x * x;
    case Family::Back: {
      const double overshoot = half ? 1.70158 * 1.525 : 1.70158;
      return x * x * ((overshoot + 1) * x - overshoot);
    }
    case Family::Elastic:
      return portable::exp(10 * std::numbers::ln2 * (x - 1)) *
             portable::sinCosDegrees(360 * (x - 1) / (half ? 0.45 : 0.3)).cos;
    default:
      return 1 - droppedBall(1 - x);
  }
}

}  // namespace

double ease(Key::Easing easing, double progress) {
  if (progress <= 0) return 0;
  if (progress >= 1) return 1;
  if (easing == Key::STEP) return 0;
  if (easing == Key::DAMPED)
    return (1 - portable::exp(-kDefaultDampingRate * progress)) / (1 - portable::exp(-kDefaultDampingRate));
  if (easing < Key::QUAD_IN || easing > Key::BOUNCE_IN_OUT) return progress;

  const auto family = static_cast<Family>((easing - Key::QUAD_IN) / 3);
  switch ((easing - Key::QUAD_IN) % 3) {
    case 0:
      return easeIn(family, progress, false);
    case 1:
      return 1 - easeIn(family, 1 - progress, false);
    default:
      return progress < 0.5 ? 0.5 * easeIn(family, 2 * progress, true)
                            : 1 - 0.5 * easeIn(family, 2 - 2 * progress, true);
  }
}

}  // namespace karat
