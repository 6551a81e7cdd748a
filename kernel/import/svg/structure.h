// Elements -> drawings: containers, viewports, <use> and <switch>, and what every element has in common.
#pragma once

#include "kernel/import/svg/translation.h"

namespace karat::svg {

// A whole document, at its own size.
Picture drawDocument(std::string bytes, Import& import);

// In the space of `context`, which holds the parent's style.
Drawing drawChildren(const Element& parent, const Context& context);

// The same in a viewport, through the parent's view box if it has one. The result is not clipped.
Drawing drawInViewport(const Element& parent, const Context& context, const Box& viewport);

// An element's own transform, about its origin.
Affine transformOf(const Context& context, const Box& objectBox = {});

// Whether its conditions, such as systemLanguage, hold.
bool isWanted(const Element& element);

}  // namespace karat::svg
