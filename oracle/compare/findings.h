// What comparing rows finds, before any limit is applied.
#pragma once

#include <algorithm>
#include <cstdint>

namespace karat {

// One byte for each pixel of a row. The order matters: from Differs on, a pixel counts.
enum class Mark : uint8_t {
  Same,
  Ignored,
  Tolerated,  // changed, but within the metric or max_levels
  Differs,
  OffScale,   // differs, and holds a value that no perceptual metric can weigh: NaN, or outside 0 to 1
  Unmatched,  // only one picture has it
};

// Differing pixels from `begin` up to `end` in row `y`.
struct Run {
  uint32_t y;
  uint32_t begin;
  uint32_t end;
};

// Deltas are in the units of the compared depth.
struct Tally {
  uint64_t compared = 0;
  uint64_t ignored = 0;
  uint64_t unmatched = 0;
  uint64_t changed = 0;
  uint64_t differing = 0;
  uint64_t antiAliased = 0;
  uint64_t alphaChanged = 0;
  uint64_t offScale = 0;
  uint64_t notANumber = 0;
  double largestRise = 0;
  double largestFall = 0;
  double deltaSum = 0;
  double squaredDeltaSum = 0;
  double errorSum = 0;  // FLIP, or 1 - SSIM

  double largestDelta() const { return std::max(largestRise, largestFall); }

  Tally& operator+=(const Tally& other) {
    compared += other.compared;
    ignored += other.ignored;
    unmatched += other.unmatched;
    changed += other.changed;
    differing += other.differing;
    antiAliased += other.antiAliased;
    alphaChanged += other.alphaChanged;
    offScale += other.offScale;
    notANumber += other.notANumber;
    largestRise = std::max(largestRise, other.largestRise);
    largestFall = std::max(largestFall, other.largestFall);
    deltaSum += other.deltaSum;
    squaredDeltaSum += other.squaredDeltaSum;
    errorSum += other.errorSum;
    return *this;
  }
};

}  // namespace karat
