#include "kernel/text/tracing.h"

#include "kernel/outline/fill.h"
#include "kernel/outline/stroke.h"

namespace karat {
namespace {

// Half of a thin border lies outside the fill that came before it, and a wide one hides that fill's edge.
void uniteBlock(ByteVector coverage, uint8_t* pixels, size_t stride) {
  WordVector rows;
  for (size_t row = 0; row < 4; ++row) {
    uint32_t four = 0;
    std::memcpy(&four, pixels + row * stride, sizeof four);
    rows[row] = four;
  }
  const ByteVector widened = addUpToFull(std::bit_cast<ByteVector>(rows), coverage >> 1);
  rows = std::bit_cast<WordVector>(widened > coverage ? widened : coverage);
  for (size_t row = 0; row < 4; ++row) {
    const uint32_t four = rows[row];
    std::memcpy(pixels + row * stride, &four, sizeof four);
  }
}

}  // namespace

void Tracing::trace(const Outline& outline, const Affine& canvasFromOutline, double reach,
                    const PixelRect& clip, const Cancellation& cancellation) {
  const Brush ink = Brush::solid(0xff);
  sink_.clipTo(clip, {0, 0, clip.right, clip.bottom});
  fillOutline(outline, canvasFromOutline, FillRule::NonZero, false, ink, sink_, cancellation);
  if (reach == 0) return;
  const StrokeStyle border{
      .width = 2 * reach, .cap = StrokeStyle::Cap::Round, .join = StrokeStyle::Join::Round};
  strokeOutline(outline, canvasFromOutline, border, false, ink, sink_, cancellation);
}

void Tracing::unite(const Shape& shape, const CoverageMask& mask) const {
  const PixelRect bounds = boundsOf(shape);
  const PixelRect area = intersect(bounds, mask.area);
  if (area.empty()) return;
  if ((shape.style & kKindMask) == kSolid) {
    for (int y = area.top; y < area.bottom; ++y) {
      std::memset(mask.at(area.left, y), 0xff, static_cast<size_t>(area.width()));
    }
    return;
  }

  const uint8_t* const tile =
      store_.at(std::bit_cast<uint32_t>(shape.reach) ^ std::bit_cast<uint32_t>(addressAsFloat(0)));
  const auto solid = loadVector<Blocks>(tile);
  const auto edges = loadVector<Blocks>(tile + sizeof(Blocks));
  const uint8_t* next = tile + 2 * sizeof(Blocks);
  for (Blocks blocks = solid | edges; blocks != 0; blocks &= blocks - 1) {
    const int block = std::countr_zero(blocks);
    ByteVector coverage = ~ByteVector{};
    if (edges >> block & 1) coverage = loadVector<ByteVector>(std::exchange(next, next + kBlockPixels));
    const int x = (bounds.left & -kTileSide) + 4 * (block % 8);
    const int y = (bounds.top & -kTileSide) + 4 * (block / 8);
    if (!intersect({x, y, x + 4, y + 4}, area).empty()) uniteBlock(coverage, mask.at(x, y), mask.stride);
  }
}

}  // namespace karat
