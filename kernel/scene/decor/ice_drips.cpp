// IceDrips -> one outline for all the icicles, one for the light on them, and a batch of drops.
#include "kernel/scene/decor/batch_writers.h"
#include "kernel/scene/decor/decorations.h"
#include "kernel/scene/decor/style.h"
#include "kernel/scene/item_writing.h"
#include "kernel/scene/motion/timeline.h"

namespace karat {
namespace {

constexpr double kIcicleSpacing = 0.3;  // in lengths
constexpr double kMostIcicles = 100'000;
// The share of a period for which a drop swells before it falls.
constexpr double kSwelling = 0.62;

struct Icicle {
  Point tip;
  double halfWidth;
  double phase;
  bool drips;
};

Icicle icicleAt(uint32_t index, double slot, double length, uint32_t seed) {
  Chance chance(seed, index);
  const double growth = chance.between(0, 1);
  const double share = 0.22 + 0.78 * growth * growth;
  return {{(index + chance.between(0.42, 0.58)) * slot, length * share},
          slot * (0.42 + 0.3 * share),
          chance.between(0, 1),
          share > 0.4};
}

// A spike with hollow sides, from the stretch of the edge between `left` and `right`.
void addSpike(v1::PackedPath& path, double left, double right, Point tip) {
  const auto waist = [&](double side) { return Point{tip.x + 0.38 * (side - tip.x), 0.22 * tip.y}; };
  addVerb(path, v1::PackedPath::MOVE, {{left, 0}});
  addVerb(path, v1::PackedPath::LINE, {{right, 0}});
  addVerb(path, v1::PackedPath::QUAD, {waist(right), tip});
  addVerb(path, v1::PackedPath::QUAD, {waist(left), {left, 0}});
}

void addDrop(LineWriter& drops, Point tip, double cycle, double size, double fall, uint32_t rgba) {
  const auto depth = [&](double share) { return tip.y + size + fall * share * share; };
  const double swollen = std::min(cycle / kSwelling, 1.0);
  const double fallen = std::max(cycle - kSwelling, 0.0) / (1 - kSwelling);
  const double radius = size * swollen * (1 - 0.25 * fallen);
  const uint32_t ink = faded(rgba, 1 - fallen * fallen * fallen);
  const Spot bulb{tip.x, depth(fallen) - (size - radius) * 2};
  // A neck while it hangs, and a streak once it falls.
  const Spot neck{tip.x, std::min(depth(std::max(fallen - 0.1, 0.0)), bulb.y) - 1.4 * radius};
  drops.add(neck, bulb, 0.9 * radius, faded(ink, 0.6));
  drops.add(bulb, bulb, 2 * radius, ink);
  const Spot glint = bulb + Spot{-0.3, -0.3} * radius;
  drops.add(glint, glint, 0.8 * radius, whitened(ink, 0.9));
}

}  // namespace

void expand(const v1::IceDrips& drips, Expansion& out) {
  const Spots at = Spots::single(drips.at());
  const double width = checkedPositive("width", drips.width());
  const double length = drips.has_length() ? checkedPositive("length", drips.length()) : 28;
  const double fall = sizeOr("fall", drips.has_fall(), drips.fall(), 3 * length);
  const double period = drips.has_period() ? checkedPositive("period", drips.period()) : 2;
  const uint32_t rgba = inkOr(drips.color(), 0xa5dcf8ff, out.palette);
  const double count = std::ceil(width / (kIcicleSpacing * length));
  if (count > kMostIcicles)
    fail(ErrorCode::OverLimit, "width: would hold {:.3g} icicles, over the limit of {}", count, kMostIcicles);
  if (!affordAbout(out, 8 * count)) return;

  v1::Group& group = *out.add().mutable_group();
  pinAt(at[0], at.inSpace(), out);
  v1::Path& ice = *group.add_items()->mutable_path();
  std::vector<Icicle> icicles;
  for (uint32_t i = 0; i < count; ++i) {
    const Icicle& icicle = icicles.emplace_back(icicleAt(i, width / count, length, drips.seed()));
    addSpike(*ice.mutable_packed(), std::max(icicle.tip.x - icicle.halfWidth, 0.0),
             std::min(icicle.tip.x + icicle.halfWidth, width), icicle.tip);
  }
  if (!out.effects) return ice.mutable_fill()->set_rgba(rgba);

  v1::LinearGradient& depth = *ice.mutable_fill()->mutable_linear();
  depth.set_y1(length);
  setStop(*depth.add_stops(), 0, whitened(rgba, 0.5));
  setStop(*depth.add_stops(), 0.3, faded(deepened(rgba, 0.08), 0.85));
  setStop(*depth.add_stops(), 1, faded(rgba, 0.75));

  v1::Path& shine = *group.add_items()->mutable_path();
  shine.mutable_fill()->set_rgba(faded(whitened(rgba, 0.95), 0.8));
  LineWriter drops(*group.add_items(), false, v1::Lines::ROUND);
  for (const Icicle& icicle : icicles) {
    const auto [x, y] = icicle.tip;
    addSpike(*shine.mutable_packed(), x - 0.5 * icicle.halfWidth, x - 0.1 * icicle.halfWidth,
             {x - 0.03 * icicle.halfWidth, 0.8 * y});
    if (icicle.drips)
      addDrop(drops, icicle.tip, fractionOf(out.time / period + icicle.phase), 0.055 * length, fall, rgba);
  }
}

}  // namespace karat
