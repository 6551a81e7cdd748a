#include "kernel/scene/pass_list.h"

#include "kernel/base/error.h"

namespace karat {

uint32_t PassList::add(Pass pass, const Target& target) {
  if (target.format != TargetFormat::Rgba8) {
    liveBytes += target.bytes();
    if (target.bytes() > kMostTargetBytes || liveBytes > kMostLiveTargetBytes) {
      fail(ErrorCode::OverLimit,
           ": its {}x{} px offscreen target is over the limit of {} MiB for one, or {} MiB for all that are "
           "in "
           "use at once",
           target.width, target.height, kMostTargetBytes >> 20, kMostLiveTargetBytes >> 20);
    }
  }
  pass.target = static_cast<uint32_t>(list_.targets.size());
  list_.targets.push_back(target);
  return list_.passes.emplace_back(std::move(pass)).target;
}

uint32_t PassList::addFilter(uint32_t source, const BlurAxis& axis, bool vertical) {
  if (!axis.filter) return source;
  Target filtered = target(source);
  (vertical ? filtered.height : filtered.width) = axis.length;
  Pass pass{
      .work = areaOf(filtered.bounds()) * axis.filter->taps / 4, .inputs = {source}, .filter = axis.filter};
  pass.filter->vertical = vertical;
  return add(std::move(pass), filtered);
}

uint32_t PassList::addEffect(std::span<const EffectStep> steps, std::vector<uint32_t> inputs,
                             const Target& target, uint32_t samples) {
  // A step costs about as much as shading a pixel twice.
  return add({.work = 2 * areaOf(target.bounds()) * samples * samples * steps.size(),
              .inputs = std::move(inputs),
              .effect = Effect{side_.write(steps), static_cast<uint32_t>(steps.size())},
              .samples = samples},
             target);
}

}  // namespace karat
