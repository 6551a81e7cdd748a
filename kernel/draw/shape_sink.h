// Collects the shapes of items that cannot count them beforehand, such as paths and text.
#pragma once

#include <bit>
#include <cstring>
#include <optional>

#include "kernel/base/growing.h"
#include "kernel/draw/draw_list.h"

namespace karat {

// Coverage is stored by tiles of 32x32 pixels, aligned to the canvas. A tile is 8x8 blocks of 4x4 pixels, and
// a set of its blocks has bit 8 * row + column.
inline constexpr int kTileShift = 5;
inline constexpr int kTileSide = 1 << kTileShift;
inline constexpr int kBlockPixels = 16;
using Blocks = uint64_t;

// What covered pixels are filled with.
struct Brush {
  uint32_t rgb = 0;  // 0xRRGGBB00; unused with a paint
  float alpha = 0;
  std::optional<uint32_t> paint;  // an address

  static Brush solid(uint32_t rgba) { return {rgba & 0xffffff00, static_cast<float>(rgba & 0xff) / 255}; }
};

class ShapeSink {
 public:
  explicit ShapeSink(SideStore& store, uint32_t samples = 1) : side_(store), samples_(samples) {}

  // How many of the canvas's pixels lie along one of the frame's.
  uint32_t samples() const { return samples_; }

  // For the shapes that follow. The clip lies within the canvas, which starts at (0, 0).
  void clipTo(const PixelRect& clip, const PixelRect& canvas) {
    clip_ = clip;
    canvas_ = canvas;
  }
  // The sink enforces it. Geometry outside it need not be worked out.
  const PixelRect& clip() const { return clip_; }
  const PixelRect& canvas() const { return canvas_; }

  // Where the coverage of the next tile's edge blocks may be written before it is known which they are.
  uint8_t* roomForEdges(Blocks atMost) { return side_.peek(bytesOfTile(atMost)) + 2 * sizeof(Blocks); }

  // `solid` and `edges` are disjoint, and not both empty. Returns the place of 16 bytes for each edge block,
  // lowest bit first, which the caller writes: its coverage, row by row, from 0 to 255.
  uint8_t* addTile(const Brush& brush, int left, int top, Blocks solid, Blocks edges) {
    const SideSpace space = side_.take(bytesOfTile(edges));
    std::memcpy(space.bytes, &solid, sizeof solid);
    std::memcpy(space.bytes + sizeof solid, &edges, sizeof edges);

    const Blocks blocks = solid | edges;
    Blocks columns = blocks | blocks >> 32;
    columns |= columns >> 16;
    const auto folded = static_cast<uint8_t>(columns | columns >> 8);
    addPainted(kCoverage, brush, space.address,
               {left + 4 * std::countr_zero(folded), top + 4 * (std::countr_zero(blocks) / 8),
                left + kTileSide - 4 * std::countl_zero(folded),
                top + kTileSide - 4 * (std::countl_zero(blocks) / 8)});
    work_ += kBlockPixels * static_cast<uint64_t>(std::popcount(blocks));
    return space.bytes + 2 * sizeof(Blocks);
  }

  // Any rectangle, fully covered.
  void addSolid(const Brush& brush, const PixelRect& rect) {
    const PixelRect bounds = intersect(rect, clip_);
    if (bounds.empty()) return;
    addPainted(kSolid, brush, 0, bounds);
    work_ += static_cast<uint64_t>(bounds.width()) * static_cast<uint64_t>(bounds.height());
  }

  // One that is already bounded and clipped.
  void add(const Shape& shape) { shapes_.add(shape); }
  void addWork(uint64_t work) { work_ += work; }

  SideWriter& side() { return side_; }
  std::span<const Shape> shapes() const { return shapes_.values(); }
  uint64_t work() const { return work_; }

 private:
  static size_t bytesOfTile(Blocks edges) {
    return 2 * sizeof(Blocks) + kBlockPixels * static_cast<size_t>(std::popcount(edges));
  }

  void addPainted(uint kind, const Brush& brush, uint32_t coverage, const PixelRect& whole) {
    const PixelRect bounds = intersect(whole, clip_);
    if (bounds.empty()) return;
    // Lanes shade whole blocks, so bounds that cut through one must be tested at each pixel.
    const int cuts = bounds.left | bounds.top | (bounds.right == canvas_.right ? 0 : bounds.right) |
                     (bounds.bottom == canvas_.bottom ? 0 : bounds.bottom);
    Shape& shape = *shapes_.makeRoom(1) = {};
    shapes_.advance(1);
    shape.reach = addressAsFloat(coverage);
    shape.girth = addressAsFloat(brush.paint.value_or(0));
    shape.alpha = brush.alpha;
    shape.style = brush.rgb | kind | (brush.paint ? kPainted : 0) | (cuts % 4 != 0 ? kClipped : 0);
    setBounds(shape, bounds);
  }

  SideWriter side_;
  uint32_t samples_;
  PixelRect clip_;
  PixelRect canvas_;
  Growing<Shape> shapes_;
  uint64_t work_ = 0;
};

}  // namespace karat
