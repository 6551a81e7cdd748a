// Finds the segments of an outline that run along earlier ones. Coverage is a sum of areas, so a pen that
// drew them again would double the ink in the pixels along its edges.
#pragma once

#include <bit>
#include <optional>
#include <vector>

#include "kernel/outline/outline.h"

namespace karat {

class Retracing {
 public:
  // Points that are within about `resolution` count as one.
  void start(const Outline& outline, double resolution);

  // False for most outlines, which then need not be searched: one subpath that neither doubles back nor laps.
  bool possible() const { return !slots_.empty(); }

  // The number of the first segment that had these points, in this order or the reverse. If there is none,
  // the segment is remembered under `number`, which is not 0.
  template <size_t kCount>
  std::optional<uint32_t> twinOf(const std::array<Point, kCount>& points, uint32_t number) {
    uint64_t forward = kCount;
    uint64_t backward = kCount;
    for (size_t i = 0; i < kCount; ++i) {
      forward = mixed(forward, points[i]);
      backward = mixed(backward, points[kCount - 1 - i]);
    }
    return find(std::min(forward, backward), number);
  }

 private:
  struct Slot {
    uint64_t key = 0;
    uint32_t number = 0;
  };

  uint64_t mixed(uint64_t hash, Point point) const {
    for (const double coordinate : {point.x, point.y}) {
      // The sum is rounded to a whole number of steps.
      hash = (hash ^ std::bit_cast<uint64_t>(coordinate * stepsPerUnit_ + 0x1.8p52)) * 0x9e3779b97f4a7c15;
      hash ^= hash >> 32;
    }
    return hash;
  }
  std::optional<uint32_t> find(uint64_t key, uint32_t number);

  double stepsPerUnit_ = 1;
  std::vector<Slot> slots_;  // a power of two of them, at most half used
};

}  // namespace karat
