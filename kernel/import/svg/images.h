// <image> -> an asset and an item that shows it, or the items of an embedded SVG document.
#pragma once

#include "kernel/import/svg/translation.h"

namespace karat::svg {

Drawing drawImage(const Element& image, const Context& context);

}  // namespace karat::svg
