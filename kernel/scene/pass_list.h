// Appends passes, each with a target of its own, and keeps those within their limits.
#pragma once

#include <span>

#include "kernel/draw/draw_list.h"
#include "kernel/pixel/effect_record.h"
#include "kernel/scene/blur.h"

namespace karat {

// Offscreen targets take 16 bytes a pixel, or 8 as halves.
inline constexpr uint64_t kMostTargetBytes = uint64_t{1} << 30;
inline constexpr uint64_t kMostLiveTargetBytes = uint64_t{3} << 30;

inline uint64_t areaOf(const PixelRect& rect) {
  return rect.empty() ? 0 : static_cast<uint64_t>(rect.width()) * static_cast<uint64_t>(rect.height());
}

// Each method returns the target that it fills. Errors are about whatever needs it, so they start with ": ".
class PassList {
 public:
  PassList(DrawList& list, SideWriter& side) : list_(list), side_(side) {}

  uint32_t add(Pass pass, const Target& target);
  // An axis without a filter gives the source itself.
  uint32_t addFilter(uint32_t source, const BlurAxis& axis, bool vertical);
  // The steps' sources are indices into `inputs`, which is not empty.
  uint32_t addEffect(std::span<const EffectStep> steps, std::vector<uint32_t> inputs, const Target& target,
                     uint32_t samples = 1);

  Target target(uint32_t index) const { return list_.targets[index]; }
  SideWriter& side() { return side_; }

  // At most this much is held while the next pass runs. The caller lowers it as targets fall out of use.
  uint64_t liveBytes = 0;

 private:
  DrawList& list_;
  SideWriter& side_;
};

}  // namespace karat
