// Turns the finished shapes of an HDR scene into lit ones. Items are lowered alike in every scene, with
// sRGB colours, so no kind of item needs to know about linear light or intensity.
#pragma once

#include <atomic>
#include <span>

#include "kernel/draw/draw_list.h"

namespace karat {

// A shape has 24 bits for a light's index. Consecutive shapes of one colour share a light.
inline constexpr size_t kMostLights = size_t{1} << 24;

class ShapeLighter {
 public:
  // The list's shapes and ladders have been allocated.
  explicit ShapeLighter(DrawList& list);

  // From any thread. It skips those that are lit already.
  void light(std::span<Shape> shapes, float intensity);
  // Those of plain glow segments need no call.
  void lightLadder(uint32_t ladder, float intensity) {
    ladderIntensities_[ladder].store(intensity, std::memory_order_relaxed);
  }
  // Stores the lights, and lights the ladders of the glow segments that it has met.
  void finish(SideWriter& side);

 private:
  DrawList& list_;
  Buffer<Light> lights_;
  std::atomic<size_t> used_ = 0;
  std::vector<std::atomic<float>> ladderIntensities_;  // negative for one that is not lit
};

}  // namespace karat
