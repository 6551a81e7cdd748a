// Projected geometry, in double precision -> Shapes that are tested against depth, and their records. A shape
// that cannot draw comes back with empty bounds.
#pragma once

#include <array>

#include "kernel/draw/shape_maker.h"
#include "kernel/draw/space.h"
#include "kernel/pixel/depth_record.h"

namespace karat {

using Triangle = std::array<Projected, 3>;

// Clear of denormals and of overflow. NaN, which the vastest inputs can give, becomes 0.
inline float depthTerm(double value) {
  return std::abs(value) > 1e-24 ? static_cast<float>(std::clamp(value, -1e18, 1e18)) : 0;
}

// Positive if its corners run clockwise as seen, even where some lie behind the eye.
inline double windingOf(const Triangle& corners) {
  const auto row = [&](int i) { return Vec3{corners[i].x, corners[i].y, corners[i].w}; };
  return dotOf(row(0), crossOf(row(1), row(2)));
}

// The terms of x, y and 1 in the nearness of the plane through three corners. Nothing if it is seen edge on.
std::optional<Vec3> nearnessOfPlane(const Triangle& corners);

// What all the shapes of one item share.
struct DepthView {
  // A step toward the eye as long as a pixel is wide adds this share of a nearness to it, and then this much.
  double stepShare = 0;
  double step = 0;
  std::optional<Vec3> ground;  // its nearness
  double groundDrop = 0;       // it lifts nothing that lies further down
  std::optional<HazeRecord> haze;
  bool tested = true;
  bool writesDepth = false;  // for markers and rods
};

// Half of a rod's width: so many pixels, and so many more over the depth.
struct RodWidth {
  double pixels = 0;
  double atUnitDepth = 0;
};

// Colours are 0xRRGGBBAA. A `drop` says how far a shape lies below the eye, or above it.
class DepthMaker {
 public:
  // The clip lies within the canvas, which starts at (0, 0).
  DepthMaker(const PixelRect& canvas, const PixelRect& clip, const DepthView& view, SideWriter& side);

  Shape triangle(const Triangle& corners, const std::array<uint32_t, 3>& rgba, double drop);
  // `plain` is from a ShapeMaker, and reaches `radius` pixels.
  Shape marker(const Shape& plain, double nearness, double radius, double drop);
  Shape rod(Projected from, Projected to, RodWidth width, bool butt, const Band& band, uint32_t rgba,
            double drop);
  // All segments of a stroke are given one place in the order, which keeps them together.
  Shape glowSegment(Projected from, Projected to, double rim, uint32_t ladder, double nearness, double drop);
  // These pop a layer, and their bounds are not set.
  Shape groundLayer(double opacity);
  Shape uprightLayer(double nearness, double drop, double opacity);
  Shape endOfRun();

  uint64_t work() const { return work_; }

 private:
  bool cutToSight(Projected& from, Projected& to, RodWidth reach) const;
  Shape anyRod(uint kind, Projected from, Projected to, RodWidth width, double aa, double drop,
               DepthRecord& record);
  double nearer(double nearness, double pixels) const {
    return nearness + pixels * (nearness * view_.stepShare + view_.step);
  }
  DepthRecord facingEye(uint kind, double nearness, double radius, double drop) const;
  PixelRect pixelsWithin(Point low, Point high) const;
  Shape finish(Shape shape, DepthRecord record, const CornerColours* corners = nullptr);

  PixelRect clip_;
  DepthView view_;
  SideWriter& side_;
  std::array<float, 3> ground_{0, 0, kNearnessOfNothing};
  uint32_t haze_ = 0;
  double nearnessWhereHazeBegins_ = -HUGE_VAL;
  uint64_t work_ = 0;
};

}  // namespace karat
