#include "kernel/scene/cells/tile_cache.h"

#include <mutex>
#include <unordered_map>
#include <utility>

#include "kernel/asset/scene_assets.h"

namespace karat {
namespace {

// What goes unused while the young generation fills is dropped with the old one.
class Generations {
 public:
  std::shared_ptr<const void> find(const std::string& key) {
    const std::lock_guard lock(mutex_);
    if (const auto known = young_.find(key); known != young_.end()) return known->second.value;
    const auto aged = old_.extract(key);
    if (aged.empty()) return nullptr;
    keep(key, aged.mapped());
    return aged.mapped().value;
  }

  void add(const std::string& key, const Kept& kept) {
    const std::lock_guard lock(mutex_);
    keep(key, kept);
  }

 private:
  void keep(const std::string& key, const Kept& kept) {
    constexpr size_t kEntryOverhead = 256;
    const size_t bytes = kept.bytes + key.size() + kEntryOverhead;
    if (bytes > kMostKeptTileBytes / 2) return;
    if (youngBytes_ + bytes > kMostKeptTileBytes / 2) {
      old_ = std::exchange(young_, {});
      youngBytes_ = 0;
    }
    if (young_.emplace(key, kept).second) youngBytes_ += bytes;
  }

  std::mutex mutex_;
  std::unordered_map<std::string, Kept> young_;
  std::unordered_map<std::string, Kept> old_;
  size_t youngBytes_ = 0;
};

}  // namespace

std::shared_ptr<const void> keptOrMade(const std::string& key, const SceneAssets& assets,
                                       const std::function<Kept()>& make) {
  static auto& cache = *new Generations;  // freeing it would only slow the exit
  if (assets.afresh()) return make().value;
  if (std::shared_ptr<const void> known = cache.find(key)) return known;
  const Kept made = make();
  cache.add(key, made);
  return made.value;
}

}  // namespace karat
