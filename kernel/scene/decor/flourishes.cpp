// What happens around a point: a shockwave, a reveal, a burst of sparks. Each is drawn about the origin, and
// pinned to its point.
#include "kernel/base/portable_math.h"
#include "kernel/scene/decor/batch_writers.h"
#include "kernel/scene/decor/decorations.h"
#include "kernel/scene/decor/ramp.h"
#include "kernel/scene/decor/style.h"
#include "kernel/scene/motion/easing.h"

namespace karat {
namespace {

constexpr uint32_t kMostSparks = 1'000'000;

class Pinned {
 public:
  Pinned(const Numbers& at, Expansion& out) : at_(Spots::single(at)), gauge_(out, at_.inSpace()), out_(out) {}

  v1::Item& add(bool pickable = false) {
    v1::Item& item = pickable ? out_.add() : out_.addUnpickable();
    pinAt(at_[0], at_.inSpace(), out_);
    return item;
  }

  double softness(double size) const { return gauge_.softness(size, at_[0]); }
  double pixel() const { return 1 / std::max(gauge_.pixelsPerSize(at_[0]), 1e-9); }

  void addRing(MarkerWriter& rings, double radius, double width, uint32_t rgba, bool soft) const {
    rings.add({}, radius + width / 2, rgba, softness(soft ? width / 2 : 0),
              std::max(radius - width / 2, 0.0));
  }

  void addLitRing(MarkerWriter& rings, double radius, double width, uint32_t rgba, const Glare& glare) const {
    addRing(rings, radius, 7 * width, glare.halo(rgba, 0.2), true);
    addRing(rings, radius, 2.6 * width, glare.halo(rgba, 0.6), true);
    addRing(rings, radius, width, glare.core(rgba), false);
  }

 private:
  Spots at_;
  Gauge gauge_;
  Expansion& out_;
};

}  // namespace

void expand(const v1::Shockwave& wave, Expansion& out) {
  Pinned pinned(wave.at(), out);
  const uint32_t rgba = requiredInk(wave.color(), out.palette);
  const double radius = sizeOr("radius", wave.has_radius(), wave.radius(), 60);
  const double width = sizeOr("width", wave.has_width(), wave.width(), 4);
  const Glare glare(wave.ground(), out);
  MarkerWriter rings(pinned.add(), false, v1::Quads::RING);
  bool underWay = false;
  Recurrence(wave, 1).forEach(out, 4, [&](double progress) {
    underWay = true;
    if (!out.effects) return;
    const double front = radius * ease(v1::Keyframe::QUAD_OUT, progress);
    const double left = 1 - progress;
    // It takes an instant to light up, or it would start as a blot.
    const uint32_t ink = faded(rgba, left * std::min(progress * 12, 1.0));
    pinned.addRing(rings, 0.72 * front, 0.3 * front, glare.halo(ink, 0.22), true);
    pinned.addLitRing(rings, front, width * left * (0.3 + 0.7 * left), ink, glare);
  });
  if (underWay && !out.effects) pinned.addRing(rings, radius, width / 2, rgba, false);
}

void expand(const v1::Reveal& reveal, Expansion& out) {
  constexpr double kRimWidth = 1.5;
  constexpr double kVeilPixels = 1e9;
  Pinned pinned(reveal.at(), out);
  const uint32_t rgba = requiredInk(reveal.color(), out.palette);
  const uint32_t veil = reveal.veil().empty() ? 0 : out.palette.colour("veil", reveal.veil());
  const double fullRadius = sizeOr("radius", reveal.has_radius(), reveal.radius(), 60);
  const double elapsed = out.time - checkedCoordinate("start", reveal.start());
  const double duration = checkedSize("duration", reveal.duration());
  if (elapsed < 0) return;
  const double progress = out.effects && elapsed < duration ? elapsed / duration : 1;
  const double radius = fullRadius * ease(v1::Keyframe::BACK_OUT, progress);
  const double shown = ease(v1::Keyframe::CUBIC_OUT, progress);

  if (veil != 0) {
    v1::Path& path = *pinned.add().mutable_path();
    const double far = kVeilPixels * pinned.pixel();
    for (const double number : {-far, -far, far, -far, far, far, -far, far})
      path.mutable_polygon()->add_points(number);
    v1::RadialGradient& hole = *path.mutable_fill()->mutable_radial();
    hole.set_r0(radius);
    hole.set_r1(radius + pinned.pixel() + (out.effects ? 0.3 * radius : 0));
    for (const auto& [offset, alpha] : {std::pair{0.0, 0.0}, {0.3, 0.55}, {0.6, 0.87}, {1.0, 1.0}})
      setStop(*hole.add_stops(), offset, faded(veil, shown * alpha));
  }
  MarkerWriter rings(pinned.add(), false, v1::Quads::RING);
  if (!out.effects) return pinned.addRing(rings, radius, kRimWidth, rgba, false);
  const Glare glare(reveal.ground(), out);
  pinned.addRing(rings, 0.9 * radius, 0.4 * radius, glare.halo(rgba, 0.1 * shown), true);
  pinned.addLitRing(rings, radius, kRimWidth, faded(rgba, shown), glare);
}

void expand(const v1::Burst& burst, Expansion& out) {
  constexpr double kDrag = 4.5;       // per duration
  constexpr double kExposure = 0.06;  // the share of the duration that a streak shows
  Pinned pinned(burst.at(), out);
  if (burst.color().empty()) fail(ErrorCode::BadInput, "color: is required");
  const std::vector<uint32_t> inks = namedInks(burst.color(), out.palette);
  const uint32_t count = burst.has_count() ? burst.count() : 60;
  if (count > kMostSparks)
    fail(ErrorCode::OverLimit, "count: {} is over the limit of {}", count, kMostSparks);
  const double radius = sizeOr("radius", burst.has_radius(), burst.radius(), 80);
  const double size = sizeOr("size", burst.has_size(), burst.size(), 2);
  const double gravity = burst.has_gravity() ? checkedCoordinate("gravity", burst.gravity()) : 60;
  const Recurrence recurrence(burst, 1.2);
  if (!out.effects) return;

  const Glare glare(burst.ground(), out);
  MarkerWriter glows(pinned.add(), false);
  LineWriter streaks(pinned.add(), false, v1::Lines::ROUND);
  recurrence.forEach(out, 3.0 * count, [&](double progress) {
    const auto flown = [&](double share) { return radius * (1 - portable::exp(-kDrag * share)); };
    const auto fallen = [&](double share) {
      const double seconds = share * recurrence.duration();
      return Spot{0, 0.5 * gravity * seconds * seconds};
    };
    const double earlier = std::max(progress - kExposure, 0.0);
    const double headReach = flown(progress);
    const double tailReach = flown(earlier);
    for (uint32_t i = 0; i < count; ++i) {
      Chance chance(burst.seed(), i);
      const auto [sin, cos] = portable::sinCosDegrees(chance.between(0, 360));
      const Spot way = Spot{cos, sin} * std::sqrt(chance.between(0.04, 1));
      const double age = progress / chance.between(0.55, 1);
      if (age >= 1) continue;
      const double girth = size * chance.between(0.5, 1) * (1 - 0.5 * age);
      const uint32_t ink = faded(inks[i % inks.size()], 1 - age * age * age);
      const Spot head = way * headReach + fallen(progress);
      const Spot tail = way * tailReach + fallen(earlier);
      glows.add(head, 2.5 * girth, glare.halo(ink, 0.4), pinned.softness(2.5 * girth));
      streaks.add(tail, head, 1.3 * girth, glare.halo(ink, 0.75));
      streaks.add(head, head, 2 * girth, glare.onLight() ? glare.core(ink) : whitened(ink, 0.8 * (1 - age)));
    }
  });
}

}  // namespace karat
