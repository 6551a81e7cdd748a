// What one filter primitive hands to the next. Most of a shadow's steps work on alpha alone, so a result can
// stand for one colour in the shape of a drawing, and becomes items only when it has to.
#pragma once

#include <optional>

#include "kernel/import/svg/drawing.h"

namespace karat::svg {

// Four rows, for red, green, blue and alpha, of those four and a constant.
using ColourMatrix = std::array<double, 20>;

struct FilterResult {
  Drawing drawing;
  // With a tint, it is that colour, at its alpha times min(1, gain * the drawing's alpha).
  std::optional<uint32_t> tint;
  double gain = 1;
  Box region;

  // Whether its alpha is all or nothing, but for edges.
  bool isSilhouette() const;
  Drawing painted() &&;
  void blur(Point sigma, bool linearLight);
  // Keeps the part that lies inside the other, or outside it.
  void maskBy(FilterResult&& other, bool outside);
  // These two are false where Karat has no way to do it.
  bool recolour(const ColourMatrix& matrix, bool linearLight);
  bool spread(Point radius, bool inward);

 private:
  void settleGain();
};

}  // namespace karat::svg
