#include "tests/kernel/svg/svg_pictures.h"

#include <algorithm>
#include <cstdlib>

namespace karat::test {

std::string svgOf(const std::string& body) {
  return R"(<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="100" height="100">)" +
         body + "</svg>";
}

Frame drawSvg(const std::string& body, const v1::ImportOptions& options) {
  return drawOnCpu(svg::importSvg(svgOf(body), options));
}

double shareOfUnlikeBlocks(const Frame& a, const Frame& b, int levels) {
  if (a.width != b.width || a.height != b.height) return 1;
  const auto unlike = [&](uint32_t left, uint32_t top) {
    std::array<int, 4> sums{};
    int count = 0;
    for (uint32_t y = top; y < std::min(top + 4, a.height); ++y) {
      for (size_t x = left; x < std::min(left + 4, a.width); ++x, ++count) {
        const uint8_t* p = a.row(y) + 4 * x;
        const uint8_t* q = b.row(y) + 4 * x;
        for (int c = 0; c < 3; ++c) sums[c] += p[c] * p[3] - q[c] * q[3];
        sums[3] += 255 * (p[3] - q[3]);
      }
    }
    return std::ranges::any_of(sums, [&](int sum) { return std::abs(sum) > levels * 255 * count; });
  };
  double blocks = 0;
  double unlikeBlocks = 0;
  for (uint32_t top = 0; top < a.height; top += 4) {
    for (uint32_t left = 0; left < a.width; left += 4, ++blocks) unlikeBlocks += unlike(left, top) ? 1 : 0;
  }
  return unlikeBlocks / blocks;
}

}  // namespace karat::test
