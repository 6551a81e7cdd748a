// What a scene and a view ask of the frame as a whole: its light, its samples, its post chain and its format.
#pragma once

#include <optional>
#include <vector>

#include "kernel/draw/draw_list.h"
#include "kernel/draw/geometry.h"
#include "kernel/pixel/effect_record.h"

namespace karat {

namespace v1 {
class Scene;
class View;
}  // namespace v1

inline constexpr int kMostPostSteps = 16;
// The largest half float.
inline constexpr double kMostIntensity = 65'504;
// Of the frame's side, in samples. A shape's bounds have 16 bits.
inline constexpr uint32_t kMostSampledSide = 32'768;

// A blur is a kTakeStep, and a bloom a kBrightStep. Those two and a sharpening have a sigma, in pixels.
struct PostStage {
  EffectStep step;
  Point sigma;
};

struct Finish {
  bool hdr = false;
  uint32_t samples = 1;  // along a pixel's side
  std::vector<PostStage> stages;
  std::optional<uint32_t> ditherSeed;
  Target frame;

  // What the layers are drawn into.
  Target drawn() const;
  // The most that its targets hold at once.
  uint64_t bytes() const;
};

Finish readFinish(const v1::Scene& scene, const v1::View& view);

}  // namespace karat
