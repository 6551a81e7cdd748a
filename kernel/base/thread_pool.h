// The one place where Karat meets oneTBB.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace karat {

class ThreadPool {
 public:
  virtual ~ThreadPool() = default;

  // Calls `body`, which must not throw, on disjoint ranges that together cover [begin, end). The calling
  // thread takes part.
  virtual void share(size_t begin, size_t end, size_t grain,
                     const std::function<void(size_t, size_t)>& body) = 0;
};

std::unique_ptr<ThreadPool> startThreadPool(int threads);

}  // namespace karat
