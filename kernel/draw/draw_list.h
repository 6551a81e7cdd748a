// A scene after lowering: passes over numbered targets, made of flat records that lanes read as they are.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "kernel/base/buffer.h"
#include "kernel/draw/frame.h"
#include "kernel/draw/side_store.h"
#include "kernel/pixel/shape.h"

namespace karat {

// Whole pixels; right and bottom are exclusive.
struct PixelRect {
  int32_t left = 0;
  int32_t top = 0;
  int32_t right = 0;
  int32_t bottom = 0;

  int32_t width() const { return right - left; }
  int32_t height() const { return bottom - top; }
  bool empty() const { return left >= right || top >= bottom; }
  bool operator==(const PixelRect&) const = default;
};

inline PixelRect intersect(const PixelRect& a, const PixelRect& b) {
  return {std::max(a.left, b.left), std::max(a.top, b.top), std::min(a.right, b.right),
          std::min(a.bottom, b.bottom)};
}

inline PixelRect boundsOf(const Shape& shape) {
  return {static_cast<int32_t>(shape.boundsLow & 0xffff), static_cast<int32_t>(shape.boundsLow >> 16),
          static_cast<int32_t>(shape.boundsHigh & 0xffff), static_cast<int32_t>(shape.boundsHigh >> 16)};
}

inline void setBounds(Shape& shape, const PixelRect& bounds) {
  shape.boundsLow = static_cast<uint>(bounds.left | bounds.top << 16);
  shape.boundsHigh = static_cast<uint>(bounds.right | bounds.bottom << 16);
}

struct IndexRange {
  uint32_t begin = 0;
  uint32_t end = 0;

  uint32_t size() const { return end - begin; }
};

struct Target {
  uint32_t width = 0;
  uint32_t height = 0;
  PixelFormat format = PixelFormat::Rgba8;

  PixelRect bounds() const { return {0, 0, static_cast<int32_t>(width), static_cast<int32_t>(height)}; }
  size_t bytes() const { return size_t{width} * height * bytesPerPixel(format); }
};

// Clears a target, then draws shapes on it in order.
struct Pass {
  uint32_t target = 0;
  uint32_t background = 0;  // 0xRRGGBBAA, straight
  IndexRange shapes;
  // About how many pixels its shapes shade in all, overdraw included.
  uint64_t work = 0;
};

// Where a run of shapes came from. Instance i of the item is shape begin + i; one that draws nothing has
// empty bounds.
struct Command {
  uint32_t layer = 0;  // as given in the scene, before sorting by z
  uint32_t item = 0;
  IndexRange shapes;
};

struct DrawList {
  std::vector<Target> targets;
  std::vector<Pass> passes;       // the last one's target is the frame
  std::vector<Command> commands;  // in drawing order
  Buffer<Shape> shapes;
  Buffer<GlowLadder> ladders;
  std::unique_ptr<SideStore> side = std::make_unique<SideStore>();
};

}  // namespace karat
