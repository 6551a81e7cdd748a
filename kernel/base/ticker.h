// Something done again and again, on a thread of its own.
#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>

namespace karat {

// Calls tick() after each interval, until the thread is destroyed.
template <typename Tick>
std::jthread startTicker(std::chrono::milliseconds interval, Tick tick) {
  return std::jthread([interval, tick = std::move(tick)](const std::stop_token& stop) mutable {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any timer;
    while (!timer.wait_for(lock, stop, interval, [&] { return stop.stop_requested(); })) tick();
  });
}

}  // namespace karat
