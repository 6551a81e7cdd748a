// Writing PaintRecords into the side store.
#pragma once

#include <array>
#include <unordered_map>

#include "kernel/draw/geometry.h"
#include "kernel/draw/shape_sink.h"
#include "kernel/pixel/paint_record.h"

namespace karat {

// A float of a paint, kept clear of overflow and of denormals.
inline float paintValue(double value) {
  return std::abs(value) < 1e-18 ? 0 : static_cast<float>(std::clamp(value, -1e12, 1e12));
}

inline Brush colourBrush(uint32_t rgba, double opacity) {
  Brush brush = Brush::solid(rgba);
  brush.alpha = paintValue(brush.alpha * opacity);
  return brush;
}

// A texture's sampling, without its `data`.
inline PaintRecord textureRecord(uint kind, uint flags, uint32_t width, uint32_t height) {
  return {.kind = kind,
          .flags = flags,
          .width = width,
          .height = height,
          .values = {paintValue(1.0 / width), paintValue(1.0 / height)}};
}

// Whether pixel centres fall on texel centres, so that one texel gives what four would.
inline bool hitsTexelCentres(const Affine& textureFromCanvas) {
  const auto& [x, y, origin] = textureFromCanvas;
  const auto whole = [](double value) { return std::abs(value - std::round(value)) < 1e-6; };
  return std::abs(x.x - 1) + std::abs(y.y - 1) + std::abs(x.y) + std::abs(y.x) < 1e-9 && whole(origin.x) &&
         whole(origin.y);
}

inline Brush paintedBrush(PaintRecord record, const Affine& paintFromCanvas, Brush brush, SideWriter& side) {
  const auto& [x, y, origin] = paintFromCanvas;
  const std::array terms{x.x, x.y, y.x, y.y, origin.x, origin.y};
  // Lanes square these coordinates. Past this size every pixel lies far out anyway, and shrinking all terms
  // alike keeps the direction in which it does.
  constexpr double kLargestTerm = 1e9;
  double largest = kLargestTerm;
  for (const double term : terms) largest = std::max(largest, std::abs(term));
  if (!std::isfinite(largest)) return {};
  std::ranges::transform(terms, record.paintFromCanvas,
                         [&](double term) { return paintValue(term * (kLargestTerm / largest)); });
  brush.paint = side.write<PaintRecord>({&record, 1});
  return brush;
}

namespace v1 {
class Paint;
}

// The offscreen tile of each pattern paint. A pattern that cannot be seen has none.
class PatternTargets {
 public:
  struct Tile {
    uint32_t input;  // of the pass that uses it
    uint32_t width;
    uint32_t height;
    Affine canvasFromTile;
  };

  std::unordered_map<const v1::Paint*, Tile> tiles;
};

}  // namespace karat
