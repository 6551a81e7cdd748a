#include "oracle/matrix/scene_cache.h"

#include <algorithm>

#include "kernel/import/import.h"

namespace karat {

SceneCache::Loading SceneCache::loadingOf(const CaseSource& source) {
  const std::lock_guard lock(mutex_);
  const auto found = std::ranges::find(recent_, &source, &decltype(recent_)::value_type::first);
  if (found != recent_.end()) {
    std::rotate(recent_.begin(), found, found + 1);
  } else {
    // Deferred, so that the first thread to want it parses it outside the lock.
    recent_.emplace_front(&source, std::async(std::launch::deferred, [&source] {
      return std::make_shared<const v1::Scene>(importSceneFile(source.path, source.importOptions()));
    }));
    if (recent_.size() > capacity_) recent_.pop_back();
  }
  return recent_.front().second;
}

std::shared_ptr<const v1::Scene> SceneCache::sceneOf(const PlannedCase& planned) {
  const CaseSource& source = *planned.source;
  auto scene = source.path.empty()
                   ? std::shared_ptr<const v1::Scene>(source.rules, &source.rules->inline_scene())
                   : loadingOf(source).get();
  if (!planned.theme || planned.theme->palette().empty()) return scene;

  auto themed = std::make_shared<v1::Scene>(*scene);
  for (const auto& [name, colour] : planned.theme->palette()) (*themed->mutable_palette())[name] = colour;
  return themed;
}

}  // namespace karat
