#include "oracle/scan/scene_background.h"

#include "kernel/cpu/cpu_lane.h"
#include "kernel/image/image.h"
#include "kernel/scene/fields.h"
#include "kernel/scene/lower.h"

namespace karat {

uint32_t sceneBackground(const v1::Scene& scene, const v1::View& view) {
  if (scene.background().empty()) return 0;
  const uint32_t rgba = Palette(scene, view.time()).colour("background", scene.background());
  if (!scene.hdr() && scene.post().empty() && view.format() == v1::RGBA8) return rgba;

  // One pixel of it goes the frame's own way, roundings and all.
  v1::Scene empty;
  empty.set_width(1);
  empty.set_height(1);
  empty.set_background(fmt::format("#{:08x}", rgba));
  empty.set_hdr(scene.hdr());
  for (const v1::PostStep& step : scene.post()) {
    if (step.has_exposure() || step.has_tone_map() || step.has_bloom()) *empty.add_post() = step;
    if (step.has_bloom()) empty.mutable_post()->rbegin()->mutable_bloom()->set_radius(0);
  }
  v1::View plain;
  plain.set_format(view.format());
  const Frame drawn = CpuLane().draw(lower(empty, plain));
  const Frame shown = decodeRgba8(ImageSource::frame(drawn.view()));
  uint32_t seen = 0;
  for (const uint8_t channel : shown.pixels) seen = seen << 8 | channel;
  return seen;
}

}  // namespace karat
