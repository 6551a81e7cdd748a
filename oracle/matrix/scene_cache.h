// Parses a scene once for all the cases that its axes make of it, and holds only the latest few.
#pragma once

#include <deque>
#include <future>
#include <memory>
#include <mutex>

#include "oracle/matrix/plan.h"

namespace karat {

class SceneCache {
 public:
  explicit SceneCache(size_t capacity) : capacity_(capacity) {}

  // With the case's theme applied. Threads may call this at once.
  std::shared_ptr<const v1::Scene> sceneOf(const PlannedCase& planned);

 private:
  using Loading = std::shared_future<std::shared_ptr<const v1::Scene>>;

  Loading loadingOf(const CaseSource& source);

  size_t capacity_;
  std::mutex mutex_;
  std::deque<std::pair<const CaseSource*, Loading>> recent_;  // most recently used first
};

}  // namespace karat
