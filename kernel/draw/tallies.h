// The part of the scan that touches every pixel, as a lane can do it while it has the frame.
#pragma once

#include <array>
#include <optional>

#include "kernel/draw/frame.h"
#include "kernel/pixel/tally_record.h"

namespace karat {

struct InkRule {
  std::array<uint8_t, 4> background{};  // premultiplied
  uint8_t threshold = 0;                // a pixel with more ink is painted
  // Caps `thin` at `ink`: background that shows between two shapes is a gap, not a line.
  bool gapsAreNotLines = true;
};

struct Tallies {
  uint32_t width = 0;  // of the frame
  uint32_t height = 0;
  InkRule rule;
  Buffer<uint32_t> records;  // kTallyWords for each tile, row by row

  uint32_t columns() const { return (width + kTallyWidth - 1) / kTallyWidth; }
  uint32_t rows() const { return (height + kTallyHeight - 1) / kTallyHeight; }
};

struct TalliedFrame {
  Frame frame;
  std::optional<Tallies> tallies;
};

}  // namespace karat
