#include "oracle/matrix/ungroup.h"

namespace karat {
namespace {

constexpr size_t kMostClipPathBytes = 1024;

bool comesApart(const v1::Item& item) {
  const v1::Group& group = item.group();
  return item.has_group() && !group.has_blur() && !group.has_shadow() && !group.has_mask() &&
         group.clip_path().ByteSizeLong() <= kMostClipPathBytes;
}

// `slot` is the innermost item of a nest of groups. Calls `take` each time that it holds one of `items`, or
// a nest around something inside them, and `origin` says which.
template <typename Take>
void fillInTurn(const google::protobuf::RepeatedPtrField<v1::Item>& items, v1::Item& slot,
                std::vector<uint32_t>& origin, const Take& take) {
  for (int index = 0; index < items.size(); ++index) {
    origin.push_back(index);
    slot = items[index];
    if (comesApart(slot)) {
      slot.mutable_group()->clear_items();
      fillInTurn(items[index].group().items(), *slot.mutable_group()->add_items(), origin, take);
    } else {
      take();
    }
    origin.pop_back();
  }
}

}  // namespace

UngroupedScene ungroup(const v1::Scene& scene) {
  UngroupedScene ungrouped{scene};
  for (int index = 0; index < scene.layers_size(); ++index) {
    v1::Layer& layer = *ungrouped.scene.mutable_layers(index);
    layer.clear_items();
    auto& origins = ungrouped.origins.emplace_back();
    v1::Item nest;
    std::vector<uint32_t> origin;
    fillInTurn(scene.layers(index).items(), nest, origin, [&] {
      *layer.add_items() = nest;
      origins.push_back(origin);
    });
  }
  return ungrouped;
}

}  // namespace karat
