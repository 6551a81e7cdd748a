#include "kernel/scene/post/shape_lighter.h"

#include "kernel/base/error.h"
#include "kernel/draw/srgb.h"

namespace karat {
namespace {

bool hasOwnColour(const Shape& shape) {
  const uint kind = shape.style & kKindMask;
  return (kind <= kSolid || kind == kInDepth) && kind != kGlowSegment && (shape.style & kLit) == 0 &&
         shape.boundsHigh != 0;
}

Light lightOfColour(uint rgb, float intensity) {
  const auto& light = lightOfLevels();
  const float white = 255 * intensity;
  return {light[rgb >> 16] * white, light[rgb >> 8 & 0xff] * white, light[rgb & 0xff] * white, intensity};
}

}  // namespace

ShapeLighter::ShapeLighter(DrawList& list)
    : list_(list),
      lights_(std::min(list.shapes.size(), kMostLights)),
      ladderIntensities_(list.ladders.size()) {
  for (std::atomic<float>& intensity : ladderIntensities_) intensity.store(-1, std::memory_order_relaxed);
}

void ShapeLighter::light(std::span<Shape> shapes, float intensity) {
  constexpr uint kNoColour = ~0U;
  size_t runs = 0;
  uint latest = kNoColour;
  for (const Shape& shape : shapes) {
    if ((shape.style & kKindMask) == kGlowSegment) lightLadder(shape.style >> 8, intensity);
    if (hasOwnColour(shape) && std::exchange(latest, shape.style >> 8) != shape.style >> 8) ++runs;
  }
  if (runs == 0) return;

  size_t next = used_.fetch_add(runs);
  if (next + runs > lights_.size())
    fail(ErrorCode::OverLimit, "hdr: the scene changes colour more often than the limit of {} times",
         kMostLights);
  latest = kNoColour;
  for (Shape& shape : shapes) {
    if (!hasOwnColour(shape)) continue;
    if (std::exchange(latest, shape.style >> 8) != shape.style >> 8)
      lights_[next++] = lightOfColour(latest, intensity);
    shape.style = static_cast<uint>(next - 1) << 8 | (shape.style & 0xff) | kLit;
  }
}

void ShapeLighter::finish(SideWriter& side) {
  if (used_ > 0) list_.lights = side.write<Light>({lights_.data(), used_});
  for (size_t ladder = 0; ladder < ladderIntensities_.size(); ++ladder) {
    const double intensity = ladderIntensities_[ladder];
    if (intensity < 0) continue;
    for (GlowPass& pass : list_.ladders[ladder].passes) {
      for (float* channel : {&pass.red, &pass.green, &pass.blue})
        *channel = static_cast<float>(lightFromSrgb(*channel / 255.0) * 255 * intensity);
    }
  }
}

}  // namespace karat
