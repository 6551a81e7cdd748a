// Raven -> a few outlines, posed for one moment of its flight. The bird is drawn 100 units long, facing
// right, with the middle of its body at the origin.
#include "kernel/base/portable_math.h"
#include "kernel/scene/decor/decorations.h"
#include "kernel/scene/decor/gauge.h"
#include "kernel/scene/decor/style.h"
#include "kernel/scene/item_writing.h"
#include "kernel/scene/motion/easing.h"
#include "kernel/scene/motion/timeline.h"

namespace karat {
namespace {

constexpr double kDrawnLength = 100;
constexpr double kWingbeatsPerSecond = 3;
constexpr double kStandingHeight = 25;
constexpr double kStandingDegrees = -36;
constexpr Point kNeck{19, -2};

constexpr const char* kBody = "M22-8C12-14-6-12-20-5L-45-5-55 0-46 5-22 5C-10 14 10 15 22 7 28 3 28-4 22-8Z";
// About the neck. The heavy bill and the shaggy throat are what tell a raven from a crow.
constexpr const char* kHead =
    "M-9-5C-4-12 5-14 12-10 18-10 26-7 29-2 24-2 18-.5 13 .5 11.5 3 10.5 5 10 8L7.5 6.5 7 11 4.5 8.5 3 "
    "13 0 10-3 13C-10 9-13 1-9-5Z";
constexpr const char* kLegs = "M-5-16-4-7-1 0M-6 .5H5M2-16 2-8 5 0M1 .5H11";

// The same points spread and folded: the leading edge as a cubic, the fingers, and the trailing edge as
// another.
using Wing = std::array<Point, 16>;
constexpr Wing kSpreadWing{{{15, -3},
                            {24, -20},
                            {25, -40},
                            {13, -64},
                            {10, -51},
                            {4, -68},
                            {3, -52},
                            {-6, -66},
                            {-3, -50},
                            {-14, -61},
                            {-9, -46},
                            {-20, -52},
                            {-14, -40},
                            {-24, -32},
                            {-20, -14},
                            {-13, -2}}};
constexpr Wing kFoldedWing{{{17, -3},
                            {16, 8},
                            {0, 10},
                            {-14, 7},
                            {-13, 5.5},
                            {-24, 5.5},
                            {-22, 4},
                            {-33, 3},
                            {-29, 2},
                            {-41, 0},
                            {-33, -1.5},
                            {-35, -3},
                            {-24, -5},
                            {-8, -10},
                            {12, -14},
                            {17, -3}}};

struct Pose {
  double facing;   // 1 is to the right; less in a turn
  double degrees;  // of the body
  double landed;   // 0 to 1
  double wing;     // 1 is up, and -1 down
};

std::array<Spot, 4> flightOf(const Spots& spots, const Gauge& gauge) {
  if (spots.size() == 4) return {spots[0], spots[1], spots[2], spots[3]};
  if (spots.size() != 2) {
    fail(ErrorCode::BadInput, "points{}: has {} points, but takes 2 or 4", spots.inSpace() ? "3d" : "",
         spots.size());
  }
  const Spot chord = spots[1] - spots[0];
  const Spot down = gauge.down(spots[1]) * distanceBetween(spots[0], spots[1]);
  return {spots[0], spots[0] + chord * 0.35 + down * 0.15, spots[0] + chord * 0.7 - down * 0.25, spots[1]};
}

Pose poseOf(Point heading, double progress, double seconds) {
  const double landed = ease(v1::Keyframe::QUAD_IN_OUT, (progress - 0.78) / 0.22);
  const double length = lengthOf(heading);
  const double across = length > 0 ? heading.x / length : 1;
  const double breadth = std::clamp(4 * std::abs(across), 0.4 + 0.6 * landed, 1.0);
  const double climb = std::clamp(portable::atan2(heading.y, std::abs(heading.x)) * (180 / kPi), -50.0, 50.0);
  return {across < 0 ? -breadth : breadth, 0.6 * climb * (1 - landed) + kStandingDegrees * landed, landed,
          portable::sinCosDegrees(360 * kWingbeatsPerSecond * seconds).cos};
}

class Plumage {
 public:
  Plumage(const Pose& pose, v1::Group& bird) : pose_(pose), bird_(bird) {}

  // With a `rim`, the silhouette grown by that much.
  void add(uint32_t rgba, uint32_t wingRgba, double rim) {
    rim_ = rim;
    if (pose_.landed > 0) {
      v1::Path& legs = addPath(Affine::translation({0, -kStandingHeight * (1 - pose_.landed)}));
      legs.set_d(kLegs);
      setStroke(legs, faded(rgba, pose_.landed), 2 + 2 * rim);
    }
    const Affine body = Affine::translation({0, -kStandingHeight * pose_.landed}) * turningBy(pose_.degrees);
    const double spread = 1 - pose_.landed;
    addWing(addFilled(body * Affine::translation({7 * spread, 0}) * turningBy(8 * pose_.wing * spread), rgba),
            0.85);
    addFilled(body, rgba).set_d(kBody);
    const Affine head =
        body * Affine::translation(kNeck + Point{3, 0} * pose_.landed) * turningBy(-0.85 * pose_.degrees);
    addFilled(head, rgba).set_d(kHead);
    addWing(addFilled(body, wingRgba), 1);
    if (rim > 0) return;
    v1::Ellipse& eye =
        *addFilled(head * Affine::translation({7.5, -6.5}), whitened(rgba, 0.85)).mutable_ellipse();
    eye.set_rx(1.3);
  }

 private:
  v1::Path& addPath(const Affine& birdFromPath) {
    v1::Group& group = *bird_.add_items()->mutable_group();
    setTransform(group, birdFromPath);
    return *group.add_items()->mutable_path();
  }

  v1::Path& addFilled(const Affine& birdFromPath, uint32_t rgba) {
    v1::Path& path = addPath(birdFromPath);
    path.mutable_fill()->set_rgba(rgba);
    if (rim_ > 0) setStroke(path, rgba, 2 * rim_);
    return path;
  }

  static void setStroke(v1::Path& path, uint32_t rgba, double width) {
    v1::Stroke& stroke = *path.mutable_stroke();
    stroke.mutable_paint()->set_rgba(rgba);
    stroke.set_width(width);
    stroke.set_cap(v1::Stroke::ROUND);
    stroke.set_join(v1::Stroke::Join::ROUND);
  }

  void addWing(v1::Path& path, double span) const {
    // Seen from the side, a beat is the spread wing squashed and turned over.
    const double height = span * (0.12 + 0.88 * pose_.wing);
    const double folded = pose_.landed * pose_.landed;
    Wing wing;
    for (size_t i = 0; i < wing.size(); ++i) {
      const Point beating{kSpreadWing[i].x, (kSpreadWing[i].y + 3) * height - 3};
      wing[i] = beating + (kFoldedWing[i] - beating) * folded;
    }
    v1::PackedPath& packed = *path.mutable_packed();
    addVerb(packed, v1::PackedPath::MOVE, {wing[0]});
    addVerb(packed, v1::PackedPath::CUBIC, {wing[1], wing[2], wing[3]});
    for (size_t i = 4; i <= 12; ++i) addVerb(packed, v1::PackedPath::LINE, {wing[i]});
    addVerb(packed, v1::PackedPath::CUBIC, {wing[13], wing[14], wing[15]});
    addVerb(packed, v1::PackedPath::CLOSE);
  }

  const Pose& pose_;
  v1::Group& bird_;
  double rim_ = 0;
};

}  // namespace

void expand(const v1::Raven& raven, Expansion& out) {
  const Spots spots = Spots::either("points", raven.points(), raven.points3d());
  const Gauge gauge(out, spots.inSpace());
  const std::array<Spot, 4> flight = flightOf(spots, gauge);
  const double scale = sizeOr("size", raven.has_size(), raven.size(), 48) / kDrawnLength;
  const uint32_t rgba = inkOr(raven.color(), 0x12141fff, out.palette);
  const double duration = raven.has_duration() ? checkedPositive("duration", raven.duration()) : 2;
  const double elapsed = out.time - checkedCoordinate("start", raven.start());
  if (elapsed < 0) return;

  const double progress = out.effects ? std::min(elapsed / duration, 1.0) : 1;
  const double way = ease(v1::Keyframe::QUAD_OUT, progress);
  const Point heading =
      gauge.heading(onCubic(flight, std::max(way - 0.02, 0.0)), onCubic(flight, std::min(way + 0.02, 1.0)));
  const Pose pose = poseOf(heading, progress, progress * duration);

  v1::Group& bird = *out.add().mutable_group();
  pinAt(onCubic(flight, way), spots.inSpace(), out);
  setTransform(bird, Affine::scaling(pose.facing * scale, scale));
  // Its outlines overlap, so a translucent bird fades as a whole.
  bird.set_opacity((rgba & 0xff) / 255.0);
  const uint32_t opaque = rgba | 0xff;
  Plumage plumage(pose, bird);
  // A black bird would vanish on dark ground without the light along its edges.
  if (!Glare(raven.ground(), out).onLight()) plumage.add(0x8493b8ff, 0x8493b8ff, 1.3);
  plumage.add(opaque, out.effects ? whitened(opaque, 0.1) : opaque, 0);
}

}  // namespace karat
