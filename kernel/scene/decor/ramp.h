// Numbers -> colours.
#pragma once

#include <vector>

#include "kernel/scene/fields.h"

namespace karat {

// One for all of `count` instances, or one for each. Errors start with a field of the ramp.
std::vector<uint32_t> rampInks(const v1::Ramp& ramp, uint32_t count, const Palette& palette);

std::vector<uint32_t> namedInks(const google::protobuf::RepeatedPtrField<std::string>& colours,
                                const Palette& palette, const char* field = "color");

// From whichever of `color`, `rgba` and `ramp` a batch or a graph gives.
template <typename Batch>
std::vector<uint32_t> inksOf(const Batch& batch, uint32_t count, const Palette& palette) {
  if (const std::vector<uint32_t>* given = palette.recoloured(&batch)) return *given;
  if (batch.has_ramp()) {
    if (!batch.color().empty() || !batch.rgba().empty())
      fail(ErrorCode::BadInput, "ramp: takes the place of color and rgba; give only one of them");
    return under([] { return "ramp"; }, [&] { return rampInks(batch.ramp(), count, palette); });
  }
  if (batch.rgba().empty()) {
    checkColumnLength("color", batch.color_size(), count);
    return namedInks(batch.color(), palette);
  }
  if (!batch.color().empty()) fail(ErrorCode::BadInput, "rgba: give either color or rgba, not both");
  checkColumnLength("rgba", batch.rgba_size(), count);
  return {batch.rgba().begin(), batch.rgba().end()};
}

}  // namespace karat
