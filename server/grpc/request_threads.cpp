#include "server/grpc/request_threads.h"

namespace karat {

RequestThreads::RequestThreads(int threads) : workers_(threads) {
  for (int i = 0; i < count(); ++i)
    threads_.emplace_back([this](const std::stop_token& stop) { serve(stop); });
}

void RequestThreads::post(std::function<void()> job) {
  {
    const std::lock_guard lock(mutex_);
    jobs_.push_back(std::move(job));
  }
  posted_.notify_one();
}

void RequestThreads::serve(const std::stop_token& stop) {
  while (true) {
    std::unique_lock lock(mutex_);
    if (!posted_.wait(lock, stop, [this] { return !jobs_.empty(); })) return;
    const std::function<void()> job = std::move(jobs_.front());
    jobs_.pop_front();
    lock.unlock();
    workers_.run(job);
  }
}

}  // namespace karat
