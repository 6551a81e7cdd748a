// A scene after lowering: passes over numbered targets, made of flat records that lanes read as they are.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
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

// The smallest that holds both.
inline PixelRect unite(const PixelRect& a, const PixelRect& b) {
  if (a.empty() || b.empty()) return a.empty() ? b : a;
  return {std::min(a.left, b.left), std::min(a.top, b.top), std::max(a.right, b.right),
          std::max(a.bottom, b.bottom)};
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

enum class TargetFormat {
  Rgba8,        // as in a Frame
  Float,        // four floats, as a lane blends them
  LinearFloat,  // the same, turned into linear light as it is stored
  Half,         // as in a Frame: always linear light
  Rgba16,       // as in a Frame; only an effect can fill it
};

struct Target {
  uint32_t width = 0;
  uint32_t height = 0;
  TargetFormat format = TargetFormat::Rgba8;
  // Where it lies on the canvas that its shapes are placed on.
  int32_t left = 0;
  int32_t top = 0;

  PixelRect bounds() const {
    return {left, top, left + static_cast<int32_t>(width), top + static_cast<int32_t>(height)};
  }
  PixelFormat pixelFormat() const {
    if (format == TargetFormat::Rgba8) return PixelFormat::Rgba8;
    if (format == TargetFormat::Rgba16) return PixelFormat::Rgba16;
    return format == TargetFormat::Half ? PixelFormat::RgbaHalf : PixelFormat::RgbaFloat;
  }
  size_t pixelBytes() const { return bytesPerPixel(pixelFormat()); }
  size_t bytes() const { return size_t{width} * height * pixelBytes(); }
};

// Along one axis, output pixel i is the sum over k of weight k times input pixel first + i * step + k. Pixels
// beyond the input are transparent, unless it is mirrored at its edges.
struct Filter {
  bool vertical = false;
  int32_t first = 0;
  uint32_t step = 1;
  uint32_t taps = 0;
  uint32_t weights = 0;  // the address of that many floats
  bool mirrors = false;
};

// Steps that each pixel goes through in turn, from transparent: see kernel/pixel/effect_record.h.
struct Effect {
  uint32_t steps = 0;  // the address of `count` EffectSteps
  uint32_t count = 0;
};

// Fills a target: it clears it and draws shapes in order, or filters its one input, or runs an effect.
struct Pass {
  uint32_t target = 0;
  uint32_t background = 0;  // 0xRRGGBBAA, straight
  IndexRange shapes;
  // About how many pixels it shades in all, overdraw included.
  uint64_t work = 0;
  bool plain = false;            // whether it has only distance-field shapes, and no use for linear light
  uint32_t layers = 0;           // the most that are pushed at once
  std::vector<uint32_t> inputs;  // targets that earlier passes have filled
  std::optional<Filter> filter;
  std::optional<Effect> effect;
  // The pass works on a grid this many times finer than its target, and stores the mean of each square. It is
  // 1 or 2 for an effect, and may also be 4 or 8 for shapes. Above 1 the target lies at the origin.
  uint32_t samples = 1;
  bool linear = false;  // whether it blends in linear light, into which its background must be turned
  bool deep = false;    // whether any of its shapes is kInDepth or kLayerInDepth
};

// Where a run of the last pass's shapes came from. In a batch, instance i is shape begin + i; one that draws
// nothing has empty bounds.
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
  uint32_t lights = 0;  // the address of the Lights that lit shapes index
  std::unique_ptr<SideStore> side = std::make_unique<SideStore>();
};

// Where a pass's shapes lie.
inline PixelRect canvasOf(const Pass& pass, const Target& target) {
  const PixelRect bounds = target.bounds();
  const auto samples = static_cast<int32_t>(pass.samples);
  return {bounds.left, bounds.top, bounds.right * samples, bounds.bottom * samples};
}

// Runs the passes in order, and keeps each target only until its last reader has run. run(pass, stores)
// returns what holds the pass's target, and finds its inputs in `stores`, by target. Returns the last.
template <typename Store, typename Run>
Store runPasses(const DrawList& list, Run run) {
  std::vector<uint32_t> readers(list.targets.size());
  for (const Pass& pass : list.passes) {
    for (const uint32_t input : pass.inputs) ++readers[input];
  }
  std::vector<Store> stores(list.targets.size());
  for (const Pass& pass : list.passes) {
    stores[pass.target] = run(pass, stores);
    for (const uint32_t input : pass.inputs) {
      if (--readers[input] == 0) stores[input] = {};
    }
  }
  return std::move(stores[list.passes.back().target]);
}

}  // namespace karat
