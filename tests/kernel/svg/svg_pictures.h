// Drawing SVG in tests, and holding pictures to the conformance suite's rule.
#pragma once

#include <string>

#include "kernel/import/svg/svg.h"
#include "tests/support/scenes.h"

namespace karat::test {

// A document of 100x100 px around `body`, which starts on its first line.
std::string svgOf(const std::string& body);
Frame drawSvg(const std::string& body, const v1::ImportOptions& options = {});

// The share of blocks of 4x4 pixels whose premultiplied means differ by more than `levels` in a channel. It
// is 1 if the sizes differ.
double shareOfUnlikeBlocks(const Frame& a, const Frame& b, int levels = 32);

}  // namespace karat::test
