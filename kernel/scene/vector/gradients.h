// Gradient paints -> Brush. Errors start with a field of the gradient.
#pragma once

#include "kernel/scene/vector/vector_job.h"

namespace karat {

// What a Paint says besides its kind.
struct PaintSetting {
  std::optional<Affine> paintFromCanvas;  // nothing if the paint is flattened
  uint extend;
  double opacity;
};

Brush gradientBrush(const v1::LinearGradient& gradient, const PaintSetting& setting, const VectorJob& job);
Brush gradientBrush(const v1::RadialGradient& gradient, const PaintSetting& setting, const VectorJob& job);
Brush gradientBrush(const v1::SweepGradient& gradient, const PaintSetting& setting, const VectorJob& job);

}  // namespace karat
