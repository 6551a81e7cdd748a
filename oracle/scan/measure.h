// The part of the scan that touches pixels: it sums the numbers that kernel/pixel/contrast.h gives each.
#pragma once

#include <cstdint>
#include <functional>

#include "kernel/base/cancellation.h"
#include "kernel/draw/tallies.h"
#include "oracle/scan/cell.h"

namespace karat {

inline constexpr int kThinReach = 2;

struct ScanSums {
  uint64_t lit = 0;
  uint64_t painted = 0;
  uint64_t paintedTimesX = 0;
  uint64_t paintedTimesY = 0;
  uint32_t left = UINT32_MAX;  // of the painted pixels
  uint32_t top = UINT32_MAX;
  uint32_t right = 0;  // exclusive
  uint32_t bottom = 0;
  uint64_t inkSquared = 0;
  uint64_t edgeSquared = 0;
  uint64_t edgeEnergy = 0;  // of all cells

  void add(const ScanSums& other);
  bool operator==(const ScanSums&) const = default;
};

struct Measurement {
  ScanSums sums;
  CellGrid grid;

  bool operator==(const Measurement&) const = default;
};

// Rounds to nearest.
constexpr uint8_t premultiplied(uint32_t channel, uint32_t alpha) { return (channel * alpha + 127) / 255; }

// Is called once for each row, from any thread, while that row is in the cache.
using RowReader = std::function<void(uint32_t y)>;

// The frame is Rgba8 and not empty.
Measurement measure(const FrameView& frame, const InkRule& rule, const Cancellation& cancellation = {},
                    const RowReader& alsoRead = {});
// The same, from a device's sums.
Measurement measure(const Tallies& tallies);

// Whether those two agree.
bool talliesAreRight(const FrameView& frame, const Tallies& tallies);

}  // namespace karat
