// Labels: their anchors are projected, those that collide are hidden, and the rest are drawn as upright text.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "kernel/outline/outline.h"
#include "kernel/scene/plan.h"
#include "kernel/scene/vector/vector_job.h"

namespace karat {

inline constexpr uint32_t kLabelsPerStep = 128;

struct Label {
  uint32_t index;
  Point anchor;  // as projected, before the place's own transform
  Box box;       // on the canvas, with its padding
  bool shown = true;
};

// One item's.
struct LabelSet {
  const v1::Labels& labels;
  PathLink path;
  const Place& place;  // without a stance
  Stance stance;       // of the anchors
  double scale;        // the canvas's pixels to one of the scene's
  std::vector<Label> onCanvas;

  // Those that one step draws.
  std::span<Label> ofStep(uint32_t firstIndex);
};

// Checks sizes alone. Errors start with a field of the labels.
uint32_t countLabels(const v1::Labels& labels);

// Fills in the sets, which are in drawing order.
void placeLabels(std::span<const std::shared_ptr<LabelSet>> sets, SceneAssets& assets,
                 const Cancellation& cancellation);

// Errors start with a field of the labels.
void lowerLabels(LabelSet& set, uint32_t firstIndex, const VectorJob& job);

// Further than any ink of a text lies from its own x and y.
double roughReachOf(const v1::Text& style, size_t bytes, double size);

}  // namespace karat
