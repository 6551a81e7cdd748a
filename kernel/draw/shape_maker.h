// Outlines in the frame's pixels, in double precision -> float32 Shapes. This is where thin shapes are
// widened, hard edges break their ties, and anything vast is cut down to the part that reaches the frame.
#pragma once

#include <algorithm>
#include <cmath>

#include "kernel/draw/draw_list.h"
#include "kernel/draw/geometry.h"

namespace karat {

// For a value of at most 1. Rounds one too small to matter to zero, so that no lane is handed a denormal.
inline double withoutDust(double value) { return value + 1 - 1; }

inline constexpr double kDefaultAa = 0.75;
inline constexpr double kMostAa = 1024;

// Two smooth edges that meet let some of the ground show between them. So in a supersampled frame edges are
// hard, and each sample falls in just one shape. Lines up to this wide, in the frame's pixels, stay smooth:
// they would suffer most from it, and seldom abut. So do circles, which cannot.
inline constexpr double kWidestSmoothLine = 2;

// The anti-aliasing band of one instance.
struct Band {
  explicit Band(double halfWidth) : aa(halfWidth), sharpness(0.5 / std::max(halfWidth, 0x1p-33)) {}

  double aa;
  // Band widths in a pixel. A hard edge's band is narrower than float32 can resolve.
  double sharpness;
};

// Circles, lines, squares and diamonds are all this.
struct RoundedBox {
  Point centre;
  Point direction{1, 0};  // of its length; a unit vector
  double halfLength = 0;
  double halfHeight = 0;
  double corner = 0;
};

// A line's middle, cut down to the stretch that can matter to the frame.
struct Segment {
  Point centre;
  Point direction{1, 0};
  double halfLength = 0;
  double wholeLength = 0;  // before cutting
};

// The share of its alpha that a stroke keeps when widened from one half width to another.
inline double roundStrokeThinning(double length, double halfWidth, double widened) {
  return halfWidth * (length + kPi / 2 * halfWidth) / (widened * (length + kPi / 2 * widened));
}

// Sizes are in the item's units, and colours are 0xRRGGBBAA. A shape that cannot draw comes back with empty
// bounds.
class ShapeMaker {
 public:
  // The transform keeps shapes, and is not flat. The clip lies within the frame, which starts at (0, 0).
  ShapeMaker(const PixelRect& frame, const Affine& frameFromItem, const PixelRect& clip,
             uint32_t samples = 1);

  // The usual ones take no call, so that a loop over them can be vectorised. Any other comes out wrong, and
  // sets metUnusualCase().
  enum class Cases { All, Usual };

  template <Cases kCases = Cases::All>
  Shape circle(Point centre, double radius, const Band& given, uint32_t rgba);
  Shape ring(Point centre, double radius, double inner, const Band& given, uint32_t rgba);
  Shape square(Point centre, double radius, double corner, const Band& given, uint32_t rgba);
  Shape diamond(Point centre, double radius, const Band& given, uint32_t rgba);
  Shape triangle(Point centre, double radius, const Band& given, uint32_t rgba);
  template <Cases kCases = Cases::All>
  Shape roundLine(Point from, Point to, double width, const Band& given, uint32_t rgba);
  template <Cases kCases = Cases::All>
  Shape buttLine(Point from, Point to, double width, const Band& given, uint32_t rgba);
  // `rim` is in the frame's pixels.
  Shape glowSegment(Point from, Point to, double rim, uint32_t ladder);

  bool metUnusualCase() const { return unusual_ != 0; }
  bool supersamples() const { return samples_ != 1; }
  double scale() const { return scale_; }
  // About how many pixels the shapes made so far will shade.
  uint64_t work() const { return work_; }

 private:
  // Lanes shade whole blocks, which adds about this many pixels to each side.
  static constexpr int kPadding = 3;

  struct Paint {
    const Band& band;
    uint32_t rgba;
    double thinning = 1;
  };

  // The band among a supersampled frame's samples. `hard` is for one that is no softer than the default.
  Band sampled(const Band& band, bool hard) const {
    if (samples_ == 1) [[likely]]
      return band;
    if (band.aa > kDefaultAa) return Band(std::min(band.aa * samples_, kMostAa));
    return hard ? Band(0) : band;
  }
  Band lineBand(const Band& band, double width) const {
    return sampled(band, width * scale_ > kWidestSmoothLine * samples_);
  }
  Band markerBand(const Band& band, double radius) const {
    return sampled(band, radius * scale_ > kDefaultAa);
  }

  // Whether to take the branch for such a case.
  template <Cases kCases>
  bool isUnusual(bool condition) {
    if constexpr (kCases == Cases::All) return condition;
    unusual_ += condition ? 1 : 0;
    return false;
  }

  Point placed(Point point) const { return frameFromItem_(point); }
  template <Cases kCases = Cases::All>
  Segment segment(Point from, Point to);
  void cutToFrame(Segment& segment, Point from, Point to, double length) const;
  template <Cases kCases = Cases::All>
  Shape box(uint kind, const RoundedBox& box, const Paint& paint);
  Shape modestBox(uint kind, const RoundedBox& box, const Paint& paint);
  Shape vastBox(uint kind, RoundedBox box, const Paint& paint);
  Shape anyRing(Point centre, double middle, double halfThickness, const Paint& paint);
  Shape vastEdge(const RoundedBox& box, Point frameAt, const Paint& paint);
  Shape wholeFrame(const Paint& paint);
  Shape boundByFrame(const Shape& shape);
  Shape place(uint kind, Point origin, Point direction, double reach, double girth, const Paint& paint) const;
  Shape bound(Shape shape, Point extent, double area);

  Affine frameFromItem_;
  double scale_;
  Affine turn_;    // the same without its scale or its move
  Point upright_;  // the first axis of a marker, which mirroring leaves alone
  PixelRect frame_;
  PixelRect clip_;
  bool cuts_;  // whether the clip is smaller than the frame
  Point frameCentre_;
  double frameRadius_;  // no pixel, with the widest band around it, is further from the centre
  uint32_t samples_;    // along one of the finished frame's pixels
  uint64_t work_ = 0;
  uint32_t unusual_ = 0;
};

// What follows runs once for every instance, so it is inline. The rare, vast cases are in the source file.

// Past this size in pixels, float32 would misplace an edge by a visible amount.
inline constexpr double kVast = 131'072;

inline Shape ShapeMaker::place(uint kind, Point origin, Point direction, double reach, double girth,
                               const Paint& paint) const {
  Shape shape;
  shape.x = static_cast<float>(origin.x);
  shape.y = static_cast<float>(origin.y);
  if (paint.band.aa == 0) {
    // A pixel centre exactly on a hard edge belongs to the shape to its right or below it, so abutting shapes
    // neither overlap nor part. The two shifts differ, to settle diagonal edges too.
    const float shift = std::max(0x1p-13f, std::max(std::abs(shape.x), std::abs(shape.y)) * 0x1p-23f);
    shape.x -= 2 * shift;
    shape.y -= shift;
  }
  shape.axisX = static_cast<float>(withoutDust(direction.x) * paint.band.sharpness);
  shape.axisY = static_cast<float>(withoutDust(direction.y) * paint.band.sharpness);
  shape.reach = static_cast<float>(reach);
  shape.girth = static_cast<float>(girth);
  shape.alpha = static_cast<float>(withoutDust((paint.rgba & 0xff) * (1.0 / 255) * paint.thinning));
  shape.style = (paint.rgba & 0xffffff00) | kind;
  return shape;
}

// `extent` is how far ink reaches from the shape's origin, and `area` about how many pixels it covers.
inline Shape ShapeMaker::bound(Shape shape, Point extent, double area) {
  const auto firstPixelPast = [](double edge, int32_t side) {
    // In this order, the NaN that an unusual case can bring gives 0.
    return static_cast<int32_t>(std::min(std::max(0.0, edge + 0.5), static_cast<double>(side)));
  };
  const double reachX = extent.x * kCullingGrowth + kCullingSlack;
  const double reachY = extent.y * kCullingGrowth + kCullingSlack;
  const PixelRect whole{
      firstPixelPast(shape.x - reachX, frame_.right), firstPixelPast(shape.y - reachY, frame_.bottom),
      firstPixelPast(shape.x + reachX, frame_.right), firstPixelPast(shape.y + reachY, frame_.bottom)};
  const PixelRect bounds = cuts_ ? intersect(whole, clip_) : whole;
  if (bounds.empty() || shape.alpha == 0) return {};
  if (cuts_ && bounds != whole) shape.style |= kClipped;
  setBounds(shape, bounds);
  work_ += static_cast<int32_t>(
      std::min<double>((bounds.width() + kPadding) * (bounds.height() + kPadding), area));
  return shape;
}

template <ShapeMaker::Cases kCases>
Shape ShapeMaker::box(uint kind, const RoundedBox& box, const Paint& paint) {
  const double size = std::max(box.halfLength, box.halfHeight);
  if (isUnusual<kCases>(std::max(size, std::max(std::abs(box.centre.x), std::abs(box.centre.y))) > kVast))
      [[unlikely]]
    return vastBox(kind, box, paint);
  return modestBox(kind, box, paint);
}

inline Shape ShapeMaker::modestBox(uint kind, const RoundedBox& box, const Paint& paint) {
  const double aa = paint.band.aa;
  const double girth = (kind == kRoundedSquare ? box.corner : box.halfHeight) + aa;
  const Shape shape = place(kind, box.centre, box.direction, (box.halfLength + aa) * paint.band.sharpness,
                            girth * paint.band.sharpness, paint);
  if (kind == kDisc) return bound(shape, {girth, girth}, kVast * kVast);

  const double cosine = std::abs(box.direction.x);
  const double sine = std::abs(box.direction.y);
  const Point straight{box.halfLength - box.corner, box.halfHeight - box.corner};
  return bound(shape,
               {cosine * straight.x + sine * straight.y + box.corner + aa,
                sine * straight.x + cosine * straight.y + box.corner + aa},
               (2 * (box.halfLength + aa) + kPadding) * (2 * (box.halfHeight + aa) + kPadding));
}

template <ShapeMaker::Cases kCases>
Segment ShapeMaker::segment(Point from, Point to) {
  const double length = lengthOf(to - from);
  Segment segment{placed((from + to) * 0.5), {1, 0}, 0.5 * length * scale_, length * scale_};
  // Shorter than this, the squares have lost their precision, and the direction cannot matter.
  const bool directed = length > 1e-150;
  if (directed) segment.direction = turn_.vector({(to.x - from.x) / length, (to.y - from.y) / length});
  if (isUnusual<kCases>(segment.halfLength > frameRadius_) && directed) [[unlikely]]
    cutToFrame(segment, from, to, length);
  return segment;
}

// A marker smaller than its band is drawn at the band's size, with its alpha scaled by the ratio of areas.
inline double markerThinning(double radius, const Band& band) {
  const double ratio = 2 * radius * band.sharpness;
  return radius == 0 || radius < band.aa ? ratio * ratio : 1;
}

template <ShapeMaker::Cases kCases>
Shape ShapeMaker::circle(Point centre, double radius, const Band& given, uint32_t rgba) {
  const Band band = sampled(given, false);
  const double widened = std::max(radius * scale_, band.aa);
  return box<kCases>(kDisc, {placed(centre), {1, 0}, widened, widened, widened},
                     {band, rgba, markerThinning(radius * scale_, band)});
}

template <ShapeMaker::Cases kCases>
Shape ShapeMaker::roundLine(Point from, Point to, double width, const Band& given, uint32_t rgba) {
  const Band band = lineBand(given, width);
  const double half = 0.5 * width * scale_;
  if (isUnusual<kCases>(half == 0)) return {};
  const Segment line = segment<kCases>(from, to);
  const double widened = std::max(half, band.aa);
  return box<kCases>(kCapsule, {line.centre, line.direction, line.halfLength + widened, widened, widened},
                     {band, rgba, half < band.aa ? roundStrokeThinning(line.wholeLength, half, widened) : 1});
}

template <ShapeMaker::Cases kCases>
Shape ShapeMaker::buttLine(Point from, Point to, double width, const Band& given, uint32_t rgba) {
  const Band band = lineBand(given, width);
  const double half = 0.5 * width * scale_;
  const Segment line = segment<kCases>(from, to);
  const auto kept = [&](double size) { return size == 0 || size < 2 * band.aa ? size * band.sharpness : 1; };
  return box<kCases>(
      kBox, {line.centre, line.direction, std::max(line.halfLength, band.aa), std::max(half, band.aa), 0},
      {band, rgba, kept(2 * half) * kept(line.wholeLength)});
}

}  // namespace karat
