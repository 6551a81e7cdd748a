// Scene -> DrawList. Everything expressive ends here; lanes see only plain shapes.
#pragma once

#include <cstdint>

#include "karat/v1/scene.pb.h"
#include "kernel/base/cancellation.h"
#include "kernel/draw/draw_list.h"

namespace karat {

inline constexpr uint32_t kMostFrameSide = 16'384;
inline constexpr uint64_t kMostInstances = 20'000'000;
inline constexpr uint64_t kMostGlowStrokes = 1'000'000;
inline constexpr uint32_t kMostGroupDepth = 24;
// Overdraw included: some minutes of one core.
inline constexpr uint64_t kMostShadedPixels = 1'000'000'000'000;

// What a scene will take, known from its sizes alone.
struct SceneCost {
  uint32_t width = 0;  // of the frame
  uint32_t height = 0;
  uint64_t instances = 0;  // lines, quads and glow segments
  uint64_t bytes = 0;      // the frame, its post chain and those instances
};

// Reads no instance, so it is quick. Refuses a frame or an instance count past the limits.
SceneCost estimateCost(const v1::Scene& scene, const v1::View& view);

class SceneAssets;

// Validates as it goes: an error names the field, as in "layers[0].items[2].lines.width".
DrawList lower(const v1::Scene& scene, const v1::View& view, const Cancellation& cancellation = {});
DrawList lower(const v1::Scene& scene, const v1::View& view, SceneAssets& assets,
               const Cancellation& cancellation = {});

// For finding what lies where. It leaves out HDR, supersampling and the post chain, so its last pass draws
// plain shapes, in the frame's own pixels, to RGBA8. It does not sort by depth, so each command keeps its
// shapes.
DrawList lowerBare(const v1::Scene& scene, const v1::View& view);

}  // namespace karat
