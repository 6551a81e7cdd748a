// For tests of work on other threads.
#pragma once

#include <chrono>
#include <thread>

namespace karat::test {

// Whether the condition comes true. The limit only ends a test that has failed.
template <typename Condition>
bool eventually(Condition condition) {
  const auto limit = std::chrono::steady_clock::now() + std::chrono::seconds(20);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > limit) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return true;
}

}  // namespace karat::test
