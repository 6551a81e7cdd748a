// How text is set. Lengths are in the item's units, finite, and bounded by whoever fills this in.
#pragma once

#include <optional>
#include <span>

#include "kernel/text/itemise.h"

namespace karat {

// The scene format's Text documents each of these.
struct TextStyle {
  enum class Align { Natural, Left, Centre, Right, Justify };
  enum class Anchor { Baseline, Top, Middle, Bottom };

  FontList fonts;  // at least one
  double size = 16;
  double width = 0;
  std::optional<double> lineHeight;
  double letterSpacing = 0;
  Align align = Align::Natural;
  Anchor anchor = Anchor::Baseline;
  BaseDirection direction = BaseDirection::Detect;
  hb_language_t language = HB_LANGUAGE_INVALID;  // which is each font's default, never the locale's
  std::span<const hb_feature_t> features;
};

}  // namespace karat
