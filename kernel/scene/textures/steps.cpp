// The formulas are RustPixel's. Three of them would jump at one end, so in the fifth of the way nearest to it
// the heart and the dots grow on to cover the corners, and the ripple's waves rise from nothing.
#include "kernel/scene/textures/steps.h"

#include "kernel/base/portable_math.h"
#include "kernel/scene/fields.h"
#include "kernel/scene/vector/paint_records.h"

namespace karat {
namespace {

// From 0 to 1 as `way` goes from 0 to a fifth.
double easedOverAFifth(double way) {
  const double t = std::clamp(5 * way, 0.0, 1.0);
  return t * t * (3 - 2 * t);
}

EffectStep roamingStep(uint kind, const PixelRect& bounds, std::initializer_list<double> values) {
  EffectStep step{.kind = kind,
                  .reads = kReadsAnywhere,
                  .spacing = {paintValue(1.0 / bounds.width()), paintValue(1.0 / bounds.height())}};
  std::ranges::transform(values, step.values, paintValue);
  return step;
}

}  // namespace

Point sizeOfTextures(const v1::Textures& textures, const v1::Scene& scene) {
  const auto side = [](const char* field, double own, uint32_t scenes) {
    return checkedSize(field, own) > 0 ? std::max(own, 1e-30) : scenes;
  };
  return {side("width", textures.width(), scene.width()), side("height", textures.height(), scene.height())};
}

EffectStep transitionStep(v1::Textures::Transition::Kind kind, double progress, const PixelRect& bounds) {
  using Transition = v1::Textures::Transition;
  const double midway = 2 * std::min(progress, 1 - progress);
  const double ending = easedOverAFifth(progress - 0.8);
  switch (kind) {
    case Transition::SQUARES: {
      const double side = std::max(std::ceil(25 * midway - 1e-9), 1.0) / 500;
      return roamingStep(kSquaresStep, bounds, {progress, side, 1 / side});
    }
    case Transition::HEART:
      // The least size keeps the sixth power of a coordinate within a float.
      return roamingStep(kHeartStep, bounds, {progress, 1 / std::max(1.6 * progress + 0.32 * ending, 1e-5)});
    case Transition::NOISE:
      return roamingStep(kDotsStep, bounds, {progress, 0.5 + 0.26 * ending});
    case Transition::ROTATE_ZOOM: {
      constexpr double kAspect = 1.2;
      const portable::SinCos turn = portable::sinCos((progress < 0.5 ? 0.23562 : -0.23562) * midway);
      const double zoom = 1 / (1 + 0.2 * midway);
      return roamingStep(kTwistStep, bounds,
                         {progress, zoom * turn.cos, zoom * turn.sin * kAspect, -zoom * turn.sin / kAspect,
                          zoom * turn.cos, 0.3 * midway});
    }
    case Transition::BOUNCE:
      return roamingStep(kDropStep, bounds,
                         {progress, 1 - std::abs(portable::cos(3 * kPi * progress)) *
                                            (1 - portable::sin(kPi * progress / 2))});
    case Transition::DISPERSION:
      return roamingStep(kDispersionStep, bounds, {progress});
    case Transition::RIPPLE:
      return roamingStep(kRippleStep, bounds, {progress, easedOverAFifth(progress)});
    default:
      fail(ErrorCode::BadInput, "kind: is not a transition");
  }
}

}  // namespace karat
