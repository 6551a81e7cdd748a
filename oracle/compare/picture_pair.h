// The rows of both pictures that are in memory, and which of their pixels are ignored.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>

#include "karat/v1/compare.pb.h"
#include "oracle/compare/findings.h"
#include "oracle/compare/row_ring.h"

namespace karat {

struct PicturePair {
  const v1::CompareOptions& options;
  Depth depth;
  RowRing expected;
  RowRing actual;
  std::optional<RowRing> mask;

  // The part that both pictures have.
  uint32_t width = std::min(expected.info().width, actual.info().width);
  uint32_t height = std::min(expected.info().height, actual.info().height);
  // The part that either has.
  uint32_t outerWidth = std::max(expected.info().width, actual.info().width);
  uint32_t outerHeight = std::max(expected.info().height, actual.info().height);

  bool sameSize() const { return width == outerWidth && height == outerHeight; }

  // Sets row y's marks, from column `left` on, to Ignored or Same. Returns how many are Ignored.
  uint32_t markIgnored(uint32_t y, uint32_t left, std::span<Mark> marks) const;
};

}  // namespace karat
