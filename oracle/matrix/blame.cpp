#include "oracle/matrix/blame.h"

#include <algorithm>

#include "kernel/cpu/cpu_lane.h"
#include "kernel/scene/lower.h"
#include "oracle/matrix/ungroup.h"

namespace karat {
namespace {

constexpr int kMostItemsListed = 8;
// Bounds overstate a long diagonal or a ring, so a suspect is drawn alone to see where its ink really is.
// Past this many pixels in all, bounds have to do.
constexpr uint64_t kMostPixelsRedrawn = 100'000'000;

bool hasInkIn(const Frame& frame, const PixelRect& region) {
  for (int32_t y = region.top; y < region.bottom; ++y) {
    for (int32_t x = region.left; x < region.right; ++x) {
      if (frame.row(y)[4 * x + 3] != 0) return true;
    }
  }
  return false;
}

void accuse(v1::Blame& blame, const v1::Scene& scene, uint32_t layerIndex,
            const std::vector<uint32_t>& origin) {
  if (blame.items_size() == kMostItemsListed) return blame.set_more_items(blame.more_items() + 1);
  const v1::Layer& layer = scene.layers(static_cast<int>(layerIndex));
  v1::Blame::Item& item = *blame.add_items();
  item.set_layer(layerIndex);
  item.set_item(origin.front());
  item.mutable_within_groups()->Add(origin.begin() + 1, origin.end());
  item.set_layer_name(layer.name());
  const v1::Item* drawn = &layer.items(static_cast<int>(item.item()));
  for (const uint32_t index : item.within_groups()) drawn = &drawn->group().items(static_cast<int>(index));
  item.set_kind(v1::Item::descriptor()->FindFieldByNumber(drawn->kind_case())->json_name());
}

}  // namespace

void assignBlame(const v1::Scene& scene, const v1::View& view, v1::CaseResult& result) {
  const UngroupedScene ungrouped = ungroup(scene);
  DrawList list;
  try {
    list = lowerBare(ungrouped.scene, view);
  } catch (const Error&) {
    // A server drew it with an asset or a font that this machine lacks. The verdict stands without blame.
    return;
  }
  Pass& pass = list.passes.back();
  const Target target = list.targets[pass.target];
  pass.background = 0;
  // If the frame takes several passes, the last starts with the picture so far, and can redraw only what
  // follows.
  const uint32_t firstRedrawable = pass.shapes.begin == 0 ? 0 : pass.shapes.begin + 1;

  std::vector<PixelRect> regions;
  for (const auto& region : result.comparison().regions()) {
    const PixelRect box{static_cast<int32_t>(region.x()), static_cast<int32_t>(region.y()),
                        static_cast<int32_t>(region.x() + region.width()),
                        static_cast<int32_t>(region.y() + region.height())};
    regions.push_back(intersect(box, target.bounds()));
    result.add_blame();
  }

  uint64_t redrawn = 0;
  for (size_t index = list.commands.size(); index-- > 0;) {
    const Command& command = list.commands[index];
    Frame alone;
    for (int i = 0; i < result.blame_size(); ++i) {
      const auto reaches = [&](const Shape& shape) {
        return !intersect(boundsOf(shape), regions[i]).empty();
      };
      if (std::none_of(list.shapes.data() + command.shapes.begin, list.shapes.data() + command.shapes.end,
                       reaches))
        continue;
      if (alone.pixels.empty() && result.blame(i).items_size() < kMostItemsListed &&
          redrawn < kMostPixelsRedrawn && command.shapes.begin >= firstRedrawable) {
        pass.shapes = command.shapes;
        alone = CpuLane().draw(list);
        for (const Target& drawn : list.targets) redrawn += uint64_t{drawn.width} * drawn.height;
      }
      if (alone.pixels.empty() || hasInkIn(alone, regions[i]))
        accuse(*result.mutable_blame(i), scene, command.layer,
               ungrouped.origins[command.layer][command.item]);
    }
  }
}

}  // namespace karat
