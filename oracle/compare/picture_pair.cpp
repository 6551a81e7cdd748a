#include "oracle/compare/picture_pair.h"

#include <cmath>

namespace karat {

uint32_t PicturePair::markIgnored(uint32_t y, uint32_t left, std::span<Mark> marks) const {
  std::ranges::fill(marks, Mark::Same);
  bool any = mask.has_value();
  if (mask) {
    const uint8_t* pixel = mask->shown(y) + size_t{4} * left;
    for (Mark& mark : marks) {
      mark = pixel[3] != 0 && (pixel[0] | pixel[1] | pixel[2]) != 0 ? Mark::Ignored : Mark::Same;
      pixel += 4;
    }
  }
  const auto firstCentreFrom = [&](double x) {
    return marks.begin() +
           static_cast<ptrdiff_t>(std::clamp<double>(std::ceil(x - 0.5) - left, 0, marks.size()));
  };
  for (const v1::Rect& rect : options.ignore()) {
    if (y + 0.5 < rect.y() || y + 0.5 >= rect.y() + rect.height()) continue;
    std::fill(firstCentreFrom(rect.x()), firstCentreFrom(rect.x() + rect.width()), Mark::Ignored);
    any = true;
  }
  return any ? std::ranges::count(marks, Mark::Ignored) : 0;
}

}  // namespace karat
