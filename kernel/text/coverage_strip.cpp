#include "kernel/text/coverage_strip.h"

#include <array>
#include <climits>

namespace karat {
namespace {

constexpr int kVectorBytes = sizeof(ByteVector);

// Four rows of 16 pixels become four blocks of 4x4.
std::array<WordVector, 4> blocksOf(const std::array<WordVector, 4>& rows) {
  const WordVector upperLeft = __builtin_shufflevector(rows[0], rows[1], 0, 4, 1, 5);
  const WordVector upperRight = __builtin_shufflevector(rows[0], rows[1], 2, 6, 3, 7);
  const WordVector lowerLeft = __builtin_shufflevector(rows[2], rows[3], 0, 4, 1, 5);
  const WordVector lowerRight = __builtin_shufflevector(rows[2], rows[3], 2, 6, 3, 7);
  return {__builtin_shufflevector(upperLeft, lowerLeft, 0, 1, 4, 5),
          __builtin_shufflevector(upperLeft, lowerLeft, 2, 3, 6, 7),
          __builtin_shufflevector(upperRight, lowerRight, 0, 1, 4, 5),
          __builtin_shufflevector(upperRight, lowerRight, 2, 3, 6, 7)};
}

}  // namespace

void CoverageStrip::reset(int left, int right) {
  if (lastTouched_ >= 0) {  // an error cut the last text short
    bytes_.clear();
    touchedRows_.clear();
  }
  firstTouched_ = INT_MAX;
  lastTouched_ = -1;
  left &= -kTileSide;
  const int columns = (right - left + kTileSide - 1) >> kTileShift;
  // The slack takes the zeros that pad a glyph's rows.
  const size_t stride = static_cast<size_t>(columns) * kTileSide + kVectorBytes;
  bytes_.resize(std::max(bytes_.size(), stride * kTileSide));
  touchedRows_.resize(std::max(touchedRows_.size(), static_cast<size_t>(columns)));
  mask_ = {bytes_.data(), stride, {left, 0, left + columns * kTileSide, kTileSide}};
}

const CoverageMask& CoverageStrip::touch(const PixelRect& area) {
  const PixelRect inside = intersect(area, mask_.area);
  if (inside.empty()) return mask_;
  const int first = (inside.left - mask_.area.left) >> kTileShift;
  const int last = (inside.right - 1 - mask_.area.left) >> kTileShift;
  const int rows =
      (2 << ((inside.bottom - 1 - mask_.area.top) >> 2)) - (1 << ((inside.top - mask_.area.top) >> 2));
  uint8_t* const touched = touchedRows_.data();
  touched[first] |= rows;
  touched[last] |= rows;
  for (int column = first + 1; column < last; ++column) touched[column] |= rows;
  firstTouched_ = std::min(firstTouched_, first);
  lastTouched_ = std::max(lastTouched_, last);
  return mask_;
}

void CoverageStrip::add(const CoverageMask& glyph) {
  const PixelRect area = intersect(glyph.area, mask_.area);
  if (area.empty()) return;
  touch(area);
  const size_t toStride = mask_.stride;
  const size_t fromStride = glyph.stride;
  for (int x = area.left; x < area.right; x += kVectorBytes) {
    uint8_t* to = mask_.at(x, area.top);
    const uint8_t* from = glyph.at(x, area.top);
    for (int rows = area.height(); rows > 0; --rows, to += toStride, from += fromStride) {
      const ByteVector sum = addUpToFull(loadVector<ByteVector>(to), loadVector<ByteVector>(from));
      std::memcpy(to, &sum, sizeof sum);
    }
  }
}

void CoverageStrip::flush(const Brush& brush, ShapeSink& sink) {
  for (int column = firstTouched_; column <= lastTouched_; ++column) {
    if (touchedRows_[column] != 0) flushTile(column, brush, sink);
  }
  firstTouched_ = INT_MAX;
  lastTouched_ = -1;
}

void CoverageStrip::flushTile(int column, const Brush& brush, ShapeSink& sink) {
  const int left = mask_.area.left + column * kTileSide;
  const int top = mask_.area.top;
  const size_t stride = mask_.stride;
  uint8_t* const tile = mask_.at(left, top);
  WordVector kept[64];
  size_t count = 0;
  Blocks solid = 0;
  Blocks edges = 0;
  for (unsigned touched = std::exchange(touchedRows_[column], 0); touched != 0; touched &= touched - 1) {
    const int blockRow = std::countr_zero(touched);
    for (int half = 0; half < 2; ++half) {
      uint8_t* const pixels = tile + 4 * stride * blockRow + half * kVectorBytes;
      std::array<WordVector, 4> rows;
      for (size_t row = 0; row < 4; ++row) {
        rows[row] = loadVector<WordVector>(pixels + row * stride);
        std::memset(pixels + row * stride, 0, kVectorBytes);
      }
      // Each lane of these speaks for one block. Text is too irregular for a branch on them to be foreseen.
      const auto anyInk = (rows[0] | rows[1] | rows[2] | rows[3]) != 0;
      const auto allInk = (rows[0] & rows[1] & rows[2] & rows[3]) == UINT32_MAX;
      auto flags =
          (anyInk & ~allInk & decltype(anyInk){1, 2, 4, 8}) | (allInk & decltype(anyInk){16, 32, 64, 128});
      flags |= __builtin_shufflevector(flags, flags, 2, 3, 0, 1);
      const auto kinds = static_cast<Blocks>(flags[0] | flags[1]);
      const std::array<WordVector, 4> blocks = blocksOf(rows);
      for (size_t block = 0; block < 4; ++block) {
        kept[count] = blocks[block];
        count += kinds >> block & 1;
      }
      edges |= (kinds & 15) << (8 * blockRow + 4 * half);
      solid |= (kinds >> 4) << (8 * blockRow + 4 * half);
    }
  }
  if ((solid | edges) == 0 || intersect({left, top, left + kTileSide, top + kTileSide}, sink.clip()).empty())
    return;
  std::memcpy(sink.addTile(brush, left, top, solid, edges), kept, count * kBlockPixels);
}

}  // namespace karat
