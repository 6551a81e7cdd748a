// Attributes, style sheets and style attributes -> each element's declarations, from the weakest to the
// strongest.
#pragma once

#include <functional>
#include <vector>

#include "kernel/import/svg/document.h"

namespace karat::svg {

// An @font-face rule's descriptors, as they are written.
struct FontFace {
  std::string_view family;
  std::string_view sources;
  std::string_view weight;
  std::string_view style;
};

using OnUnsupportedRule = std::function<void(const Element& sheet, std::string_view rule)>;

std::vector<FontFace> runCascade(Document& document, const OnUnsupportedRule& onUnsupported);

}  // namespace karat::svg
