#include "kernel/scene/plain_items.h"

#include "kernel/base/parallel.h"
#include "kernel/scene/item.h"

namespace karat {
namespace {

PlainItem asPlainItem(const v1::Item& item, bool suitsBatches) {
  if (item.has_animation() || item.has_clip() || item.has_intensity()) return {};
  if (item.has_quads() && suitsBatches && !item.quads().has_ramp())
    return {v1::Item::kQuads, countShapes(item.quads())};
  if (item.has_lines() && suitsBatches && !item.lines().has_ramp())
    return {v1::Item::kLines, countShapes(item.lines())};
  if (item.has_path() && !item.path().fill().has_pattern() && !item.path().stroke().paint().has_pattern())
    return {v1::Item::kPath};
  return {};
}

}  // namespace

std::vector<PlainItem> findPlainItems(const google::protobuf::RepeatedPtrField<v1::Item>& items,
                                      const Place& place) {
  constexpr int kFewestItems = 64;
  constexpr size_t kItemsWorthAThread = 2048;
  if (items.size() < kFewestItems || place.stance) return {};
  std::vector<PlainItem> plain(items.size());
  const bool suitsBatches = place.suitsBatches();
  parallelFor(plain.size(), kItemsWorthAThread, [&](size_t begin, size_t end) {
    try {
      for (size_t i = begin; i < end; ++i) plain[i] = asPlainItem(items[static_cast<int>(i)], suitsBatches);
    } catch (const Error&) {
      // The planner meets it too, in its turn and with its path.
    }
  });
  return plain;
}

}  // namespace karat
