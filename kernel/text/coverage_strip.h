// Dense coverage, in which a text's glyphs meet before any of them is blended.
#pragma once

#include <cstring>
#include <vector>

#include "kernel/draw/shape_sink.h"

namespace karat {

using ByteVector = uint8_t __attribute__((vector_size(16)));
using WordVector = uint32_t __attribute__((vector_size(16)));

template <typename Vector>
Vector loadVector(const uint8_t* from) {
  Vector value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

inline ByteVector addUpToFull(ByteVector a, ByteVector b) {
  const ByteVector room = ~a;
  return a + (b < room ? b : room);
}

// A byte for each pixel of `area`, borrowed.
struct CoverageMask {
  uint8_t* bytes = nullptr;
  size_t stride = 0;
  PixelRect area;

  uint8_t* at(int x, int y) const {
    return bytes + static_cast<size_t>(y - area.top) * stride + (x - area.left);
  }
};

// One row of tiles at a time.
class CoverageStrip {
 public:
  // For pixels from `left` up to `right`, which may lie outside the canvas. It starts empty.
  void reset(int left, int right);
  void moveTo(int top) {
    mask_.area.top = top;
    mask_.area.bottom = top + kTileSide;
  }

  // Adds the part that lies in this row. Its own rows must be padded with zeros to a multiple of 16 bytes.
  // Areas add up, so glyphs that meet inside a pixel leave no seam.
  void add(const CoverageMask& glyph);
  // For a caller that writes within `area` by itself.
  const CoverageMask& touch(const PixelRect& area);

  // Hands the row's tiles to the sink, and leaves the strip empty.
  void flush(const Brush& brush, ShapeSink& sink);

 private:
  void flushTile(int column, const Brush& brush, ShapeSink& sink);

  std::vector<uint8_t> bytes_;
  CoverageMask mask_;
  std::vector<uint8_t> touchedRows_;  // for each tile, a bit for each row of blocks
  int firstTouched_ = 0;
  int lastTouched_ = -1;
};

}  // namespace karat
