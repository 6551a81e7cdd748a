// The part of the scan that touches pixels. Each premultiplied pixel gets three numbers, each the largest
// over its four channels, with the frame's outermost pixels repeated beyond it:
//
//   ink    its distance from the background
//   edge   its distance from the pixel to its right or the one below
//   thin   how far it stands above both sides (a crest) or lies below both (a trough), looking up to two
//          pixels each way in its row or its column. This is zero along the edge of a filled shape and
//          throughout a gradient. It is stored halved, and negative in a trough, so that packed lines keep
//          their shape.
//
// They are only ever summed as integers, so the order of the work cannot change a result.
#pragma once

#include <array>
#include <cstdint>
#include <functional>

#include "kernel/base/cancellation.h"
#include "kernel/draw/frame.h"
#include "oracle/scan/cell.h"

namespace karat {

inline constexpr int kThinReach = 2;
// Taken off `thin`, so that dither and the kinks of gradients have none.
inline constexpr uint8_t kThinFloor = 4;

struct InkRule {
  std::array<uint8_t, 4> background{};  // premultiplied
  uint8_t threshold = 0;
  // Caps `thin` at `ink`: background that shows between two shapes is a gap, not a line.
  bool gapsAreNotLines = true;
};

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
};

// Rounds to nearest.
constexpr uint8_t premultiplied(uint32_t channel, uint32_t alpha) { return (channel * alpha + 127) / 255; }

// Is called once for each row, from any thread, while that row is in the cache.
using RowReader = std::function<void(uint32_t y)>;

// The frame is Rgba8 and not empty.
Measurement measure(const FrameView& frame, const InkRule& rule, const Cancellation& cancellation = {},
                    const RowReader& alsoRead = {});

}  // namespace karat
