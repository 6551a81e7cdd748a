#include "kernel/scene/motion/animated_camera.h"

#include "kernel/scene/motion/timeline.h"

namespace karat {
namespace {

constexpr double kNarrowestFov = 0.001;

void setFromTrack(const Timeline& timeline, const char* field, const Track& track, int size,
                  Numbers& numbers) {
  if (track.empty()) return;
  const std::array<double, 4> value = timeline.numbers(field, track, size);
  numbers.Assign(value.begin(), value.begin() + size);
}

void refuseTrack(const char* field, const Track& track, const char* kind) {
  if (!track.empty()) fail(ErrorCode::BadInput, "{}: is only for {} camera", field, kind);
}

void moveCamera(const v1::CameraAnimation& tracks, const Timeline& timeline, v1::FlatCamera& camera) {
  refuseTrack("azimuth", tracks.azimuth(), "an orbit");
  refuseTrack("elevation", tracks.elevation(), "an orbit");
  refuseTrack("distance", tracks.distance(), "an orbit");
  refuseTrack("fov", tracks.fov(), "an orbit");
  setFromTrack(timeline, "target", tracks.target(), 2, *camera.mutable_target());
  setFromTrack(timeline, "pan", tracks.pan(), 2, *camera.mutable_pan());
  if (!tracks.zoom().empty()) camera.set_zoom(timeline.ratio("zoom", tracks.zoom()));
  if (!tracks.rotation().empty()) camera.set_rotation(timeline.number("rotation", tracks.rotation()));
}

void moveCamera(const v1::CameraAnimation& tracks, const Timeline& timeline, v1::OrbitCamera& camera) {
  refuseTrack("pan", tracks.pan(), "a flat");
  refuseTrack("zoom", tracks.zoom(), "a flat");
  refuseTrack("rotation", tracks.rotation(), "a flat");
  setFromTrack(timeline, "target", tracks.target(), 3, *camera.mutable_target());
  if (!tracks.azimuth().empty()) camera.set_azimuth(timeline.number("azimuth", tracks.azimuth()));
  if (!tracks.elevation().empty())
    camera.set_elevation(timeline.number("elevation", tracks.elevation(), -90, 90));
  if (!tracks.distance().empty()) camera.set_distance(timeline.ratio("distance", tracks.distance()));
  if (!tracks.fov().empty())
    camera.set_fov(timeline.number("fov", tracks.fov(), kNarrowestFov, 180 - kNarrowestFov));
}

}  // namespace

v1::Camera cameraAt(v1::Camera camera, double time) {
  if (!camera.has_animation()) return camera;
  const v1::CameraAnimation& tracks = camera.animation();
  under([] { return "animation"; },
        [&] {
          const Timeline timeline(
              tracks, time,
              {&tracks.target(), &tracks.pan(), &tracks.zoom(), &tracks.rotation(), &tracks.azimuth(),
               &tracks.elevation(), &tracks.distance(), &tracks.fov()});
          if (camera.has_flat()) moveCamera(tracks, timeline, *camera.mutable_flat());
          if (camera.has_orbit()) moveCamera(tracks, timeline, *camera.mutable_orbit());
        });
  return camera;
}

}  // namespace karat
