#include "kernel/scene/expansion.h"

#include "kernel/scene/cells/particles.h"
#include "kernel/scene/decor/decorations.h"
#include "kernel/scene/decor/ramp.h"
#include "kernel/scene/lower.h"
#include "kernel/scene/motion/animated_item.h"
#include "kernel/scene/vector/regions.h"

namespace karat {
namespace {

template <typename Batch>
void followRamp(const Batch& batch, const char* field, const Numbers& points, int each, Palette& palette) {
  if (!batch.has_ramp() || palette.recoloured(&batch)) return;
  palette.recolour(&batch, inksOf(batch, countGroups(field, points, each, "instance"), palette));
}

// A batch with a ramp stays the batch that it is.
void followRamps(const v1::Item& item, Palette& palette) {
  if (item.has_quads()) followRamp(item.quads(), "centers", item.quads().centers(), 2, palette);
  if (item.has_points3d()) followRamp(item.points3d(), "centers", item.points3d().centers(), 3, palette);
  if (item.has_lines()) followRamp(item.lines(), "points", item.lines().points(), 4, palette);
  if (item.has_lines3d()) followRamp(item.lines3d(), "points", item.lines3d().points(), 6, palette);
}

// False if the item is plain.
bool expandKind(const v1::Item& item, Expansion& out) {
  const auto by = [&](const auto& kind, auto... more) {
    expand(kind, more..., out);
    return true;
  };
  switch (item.kind_case()) {
    case v1::Item::kGraph:
      return by(item.graph());
    case v1::Item::kNodes:
      return by(item.nodes());
    case v1::Item::kHalo:
      return by(item.halo());
    case v1::Item::kContactShadow:
      return by(item.contact_shadow());
    case v1::Item::kMarchingDashes:
      return by(item.marching_dashes());
    case v1::Item::kFlow:
      return by(item.flow());
    case v1::Item::kShockwave:
      return by(item.shockwave());
    case v1::Item::kGlowRect:
      return by(item.glow_rect());
    case v1::Item::kGlowText:
      return by(item.glow_text());
    case v1::Item::kShimmer:
      return by(item.shimmer());
    case v1::Item::kReveal:
      return by(item.reveal());
    case v1::Item::kBurst:
      return by(item.burst());
    case v1::Item::kIceDrips:
      return by(item.ice_drips());
    case v1::Item::kRaven:
      return by(item.raven());
    case v1::Item::kParticles:
      return by(item.particles());
    case v1::Item::kGlowStroke:
      return (item.glow_stroke().has_flow() || !out.effects) && by(item.glow_stroke(), false);
    case v1::Item::kGlowStroke3D:
      return (item.glow_stroke3d().has_flow() || !out.effects) && by(item.glow_stroke3d(), true);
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
  if (!estimating_) followRamps(item, palette_);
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
      samples(expander.samples_),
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
