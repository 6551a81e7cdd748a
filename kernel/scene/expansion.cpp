#include "kernel/scene/expansion.h"

#include "kernel/scene/lower.h"
#include "kernel/scene/motion/animated_item.h"
#include "kernel/scene/vector/regions.h"

namespace karat {
namespace {

// False if the item is plain.
bool expandKind(const v1::Item& item, Expansion& /*out*/) {
  switch (item.kind_case()) {
    default:
      return false;
  }
}

}  // namespace

Expander::Expander(const v1::Scene& scene, const v1::View& view, Palette& palette, bool estimating)
    : scene_(scene),
      palette_(palette),
      time_(view.time()),
      effects_((view.has_effects() ? view.effects() : scene.effects()) != v1::Effects::NONE),
      estimating_(estimating) {}

std::optional<std::vector<const Part*>> Expander::expand(const v1::Item& item, const Place& place) {
  Expansion out(*this, place);
  if (!expandKind(item, out)) return std::nullopt;
  return std::move(out).parts();
}

const Part& Expander::pose(const v1::Item& item, const PathLink* path) {
  if (item.has_clip()) checkedBox("clip", item.clip());
  v1::Item& posed = newItem();
  const v1::Item* standIn =
      under([] { return "animation"; }, [&] { return &poseItem(item, time_, effects_, palette_, posed); });
  standIns_[standIn] = path;
  return parts_.emplace_back(Part{&posed, "animation"});
}

const PathLink* Expander::pathOf(const v1::Item& standIn) const {
  const auto found = standIns_.empty() ? standIns_.end() : standIns_.find(&standIn);
  return found == standIns_.end() ? nullptr : found->second;
}

Expansion::Expansion(Expander& expander, const Place& where)
    : scene(expander.scene_),
      palette(expander.palette_),
      place(where),
      time(expander.time_),
      effects(expander.effects_),
      estimating(expander.estimating_),
      expander_(expander) {}

v1::Item& Expansion::add(const char* field) {
  v1::Item& item = expander_.newItem();
  parts_.push_back(&expander_.parts_.emplace_back(Part{&item, field}));
  return item;
}

v1::Item& Expansion::addUnpickable() {
  v1::Item& item = add();
  part().pickable = false;
  return item;
}

bool Expansion::afford(uint64_t instances) {
  if ((expander_.instances_ += std::min(instances, kMostInstances + 1)) > kMostInstances)
    fail(ErrorCode::OverLimit, ": takes the scene over the limit of {} instances", kMostInstances);
  return !estimating;
}

}  // namespace karat
