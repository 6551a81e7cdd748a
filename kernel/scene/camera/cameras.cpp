#include "kernel/scene/camera/cameras.h"

#include "kernel/base/portable_math.h"
#include "kernel/outline/outline.h"
#include "kernel/pixel/depth_record.h"
#include "kernel/scene/camera/content.h"
#include "kernel/scene/motion/animated_camera.h"

namespace karat {
namespace {

// As for a transform's terms.
constexpr double kLargestCameraNumber = 1e30;

double checkedCameraNumber(std::string_view field, double value) {
  if (!(std::abs(value) <= kLargestCameraNumber)) refuseNumber(field, value, kLargestCameraNumber);
  return value;
}

double checkedFactor(std::string_view field, double value) {
  if (checkedSize(field, value, kLargestCameraNumber) < 1 / kLargestCameraNumber)
    fail(ErrorCode::BadInput, "{}: must be more than 0", field);
  return value;
}

// Zeros if there are none.
std::array<double, 4> readTuple(std::string_view field, const Numbers& numbers, int count) {
  if (!numbers.empty() && numbers.size() != count)
    fail(ErrorCode::BadInput, "{}: has {} numbers, but takes {}", field, numbers.size(), count);
  std::array<double, 4> tuple{};
  for (int i = 0; i < numbers.size(); ++i) tuple[i] = checkedCameraNumber(field, numbers[i]);
  return tuple;
}

// Unit vectors, for one who stands in some direction from a point and looks back at it.
struct Bearing {
  Vec3 right;
  Vec3 down;
  Vec3 back;
};

Bearing bearingOf(double azimuth, double elevation) {
  const portable::SinCos around = portable::sinCosDegrees(checkedCoordinate("azimuth", azimuth));
  const portable::SinCos above = portable::sinCosDegrees(checkedCoordinate("elevation", elevation));
  return {{around.cos, 0, -around.sin},
          {around.sin * above.sin, -above.cos, around.cos * above.sin},
          {around.sin * above.cos, above.sin, around.cos * above.cos}};
}

class CameraReader {
 public:
  CameraReader(const v1::Camera& camera, const v1::Scene& scene, Content& content)
      : camera_(camera), content_(content) {
    const auto [x, y, width, height] = readTuple("viewport", camera.viewport(), 4);
    const Point size = camera.viewport().empty()
                           ? Point{1.0 * scene.width(), 1.0 * scene.height()}
                           : Point{checkedFactor("viewport", width), checkedFactor("viewport", height)};
    half_ = size * 0.5;
    centre_ = Point{x, y} + half_;
    const double padding = checkedSize("fit.padding", camera.fit().padding());
    room_ = half_ - Point{padding, padding};
    if (std::min(room_.x, room_.y) <= 0)
      fail(ErrorCode::BadInput, "fit.padding: leaves no room for the content");
  }

  Lens flat() const {
    const v1::FlatCamera& flat = camera_.flat();
    const portable::SinCos turn = portable::sinCosDegrees(checkedCoordinate("rotation", flat.rotation()));
    const Bearing axes{{turn.cos, 0, -turn.sin}, {turn.sin, 0, turn.cos}, {0, 1, 0}};
    const std::array<double, 4> given = readTuple("target", flat.target(), 2);
    Vec3 target{given[0], 0, given[1]};
    double zoom = flat.has_zoom() ? checkedFactor("zoom", flat.zoom()) : 1;
    if (camera_.has_fit()) {
      if (flat.target().empty()) target = middleOfContent(axes);
      target.y = 0;
      zoom *= zoomThatFits(target, axes);
    }
    if (!(zoom * std::max({std::abs(target.x), std::abs(target.z), 1.0}) <= kLargestCameraNumber))
      fail(ErrorCode::OverLimit, "zoom: scales or moves the world by more than {}", kLargestCameraNumber);
    const std::array<double, 4> pan = readTuple("pan", flat.pan(), 2);
    return {.origin = target,
            .rowX = axes.right * zoom,
            .rowY = axes.down * zoom,
            .rowZ = axes.back * zoom,
            .offset = {centre_.x + pan[0], centre_.y + pan[1]},
            .focal = zoom};
  }

  Lens orbit() const {
    const v1::OrbitCamera& orbit = camera_.orbit();
    const Bearing axes = bearingOf(orbit.azimuth(), orbit.elevation());
    const double fov = orbit.has_fov() ? checkedCoordinate("fov", orbit.fov()) : 45;
    if (!(fov >= 1e-3 && fov < 180))
      fail(ErrorCode::BadInput, "fov: {} is not between 0 and 180 degrees", fov);
    const portable::SinCos halfFov = portable::sinCosDegrees(fov / 2);
    const double focal = half_.y * halfFov.cos / halfFov.sin;

    const std::array<double, 4> given = readTuple("target", orbit.target(), 3);
    Vec3 target{given[0], given[1], given[2]};
    if (!orbit.has_distance() && !camera_.has_fit())
      fail(ErrorCode::BadInput, "distance: is required without fit");
    double distance = orbit.has_distance() ? checkedFactor("distance", orbit.distance()) : 1;
    if (camera_.has_fit()) {
      if (orbit.target().empty()) target = middleOfContent({{1, 0, 0}, {0, 0, 1}, {0, 1, 0}});
      distance = checkedCameraNumber("distance", distance * distanceThatFits(target, axes, focal));
    }
    return {.origin = target + axes.back * distance,
            .rowX = axes.right * focal - axes.back * centre_.x,
            .rowY = axes.down * focal - axes.back * centre_.y,
            .rowW = axes.back * -1,
            .rowZ = {},
            .offset = {0, 0, 0, kNearPlane * kNearnessOfNearPlane},
            .perspective = true,
            .focal = focal,
            .distance = distance};
  }

 private:
  Vec3 middleOfContent(const Bearing& axes) const {
    Box flat;
    Box heights;
    content_.forEach([&](const Extent& extent) {
      const Point at{dotOf(extent.at, axes.right), dotOf(extent.at, axes.down)};
      flat.include(at - Point{extent.radius, extent.radius});
      flat.include(at + Point{extent.radius, extent.radius});
      heights.include({0, extent.at.y});
    });
    if (flat.low.x > flat.high.x) return {};
    const Point middle = (flat.low + flat.high) * 0.5;
    return axes.right * middle.x + axes.down * middle.y +
           axes.back * (0.5 * (heights.low.y + heights.high.y));
  }

  // The world's units to a pixel at which something stays in the room, at the depth where it lies.
  double unitsPerPixelFor(const Extent& extent, Vec3 target, const Bearing& axes) const {
    const auto along = [&](Vec3 axis, double room) {
      return (std::abs(dotOf(extent.at - target, axis)) + extent.radius) /
             std::max(room - extent.pixels, room / 8);
    };
    return std::max(along(axes.right, room_.x), along(axes.down, room_.y));
  }

  double zoomThatFits(Vec3 target, const Bearing& axes) const {
    double unitsPerPixel = 0;
    content_.forEach([&](const Extent& extent) {
      unitsPerPixel = std::max(unitsPerPixel, unitsPerPixelFor(extent, target, axes));
    });
    // A lone point fits at any zoom, though rounding may have set it a hair off the target.
    const double hair = 1e-14 * std::max(std::abs(target.x), std::abs(target.z));
    return unitsPerPixel * room_.x > std::max(hair, 1e-20) ? 1 / unitsPerPixel : 1;
  }

  double distanceThatFits(Vec3 target, const Bearing& axes, double focal) const {
    double distance = 2 * kNearPlane;
    content_.forEach([&](const Extent& extent) {
      const double depth = std::max(focal * unitsPerPixelFor(extent, target, axes), 2 * kNearPlane);
      distance = std::max(distance, depth + dotOf(extent.at - target, axes.back));
    });
    return distance;
  }

  const v1::Camera& camera_;
  Content& content_;
  Point centre_;
  Point half_;
  Point room_;  // from the centre to the padding
};

Daylight readLight(const v1::Light& light, const Palette& palette) {
  const auto shares = [&](const char* field, const std::string& colour) {
    const uint32_t rgba = colour.empty() ? 0x8c8c8cff : palette.colour(field, colour);
    const auto share = [&](int shift) { return (rgba >> shift & 0xff) * (rgba & 0xff) / (255.0 * 255); };
    return std::array{share(24), share(16), share(8)};
  };
  return {
      bearingOf(light.has_azimuth() ? light.azimuth() : -50, light.has_elevation() ? light.elevation() : 50)
          .back,
      shares("sun", light.sun()), shares("ambient", light.ambient())};
}

Haze readFog(const v1::Fog& fog, const v1::Scene& scene, const Palette& palette) {
  const std::string& colour = fog.color().empty() ? scene.background() : fog.color();
  if (colour.empty()) fail(ErrorCode::BadInput, "color: is required in a scene without a background");
  const Haze haze{palette.colour("color", colour), checkedSize("start", fog.start(), kLargestCameraNumber),
                  checkedSize("end", fog.end(), kLargestCameraNumber)};
  if (haze.end <= haze.start) fail(ErrorCode::BadInput, "end: must lie beyond the start, {}", haze.start);
  return haze;
}

Lens readCamera(const v1::Camera& camera, const v1::Scene& scene, const Palette& palette, Content& content) {
  if (camera.kind_case() == v1::Camera::KIND_NOT_SET)
    fail(ErrorCode::BadInput, ": needs one of flat and orbit");
  const CameraReader reader(camera, scene, content);
  Lens lens = camera.has_flat() ? under([] { return "flat"; }, [&] { return reader.flat(); })
                                : under([] { return "orbit"; }, [&] { return reader.orbit(); });
  lens.daylight = under([] { return "light"; }, [&] { return readLight(camera.light(), palette); });
  if (camera.has_fog()) {
    const Haze haze = under([] { return "fog"; }, [&] { return readFog(camera.fog(), scene, palette); });
    if (lens.perspective) lens.haze = haze;
  }
  return lens;
}

}  // namespace

Lenses readCameras(const v1::Scene& scene, const v1::View& view, const Palette& palette) {
  // In order of name, so that an error does not depend on the order of a hash table.
  std::map<std::string, std::vector<const v1::Layer*>> layers;
  for (const auto& named : scene.cameras()) layers[named.first];
  if (layers.empty()) return {};
  for (const v1::Layer& layer : scene.layers()) {
    if (const auto found = layers.find(layer.camera()); found != layers.end())
      found->second.push_back(&layer);
  }

  Lenses lenses;
  for (const auto& named : layers) {
    Content content(scene, view, named.second);
    lenses[named.first] = under([&] { return fmt::format("cameras[\"{}\"]", named.first); },
                                [&] {
                                  return readCamera(cameraAt(scene.cameras().at(named.first), view.time()),
                                                    scene, palette, content);
                                });
  }
  return lenses;
}

Stance stanceOfLayer(const v1::Layer& layer, const Lens& lens) {
  return {.lens = &lens,
          .ground = layer.ground(),
          .pixelSizes =
              layer.sizes() == v1::INHERIT ? layer.kind() == v1::Layer::GRAPH : layer.sizes() == v1::PIXELS};
}

}  // namespace karat
