// <text> -> text items, and the lines over, under and through them.
#pragma once

#include "kernel/import/svg/translation.h"

namespace karat::svg {

Drawing drawText(const Element& text, const Context& context);

}  // namespace karat::svg
