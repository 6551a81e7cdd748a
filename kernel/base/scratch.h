// Working memory that a thread keeps from one item to the next: `thread_local Scratch<Outline> outline;`.
// A plain thread_local would keep the size of the largest job that it ever saw, which no request pays for.
#pragma once

#include <memory>
#include <utility>

namespace karat {

class ScratchLink {
 public:
  ScratchLink(const ScratchLink&) = delete;
  ScratchLink& operator=(const ScratchLink&) = delete;

 protected:
  using Renew = void (*)(ScratchLink&);
  explicit ScratchLink(Renew renew) : renew_(renew), older_(std::exchange(newest(), this)) {}
  // A thread destroys its own in reverse order.
  ~ScratchLink() { newest() = older_; }

 private:
  friend void renewScratch();

  static ScratchLink*& newest() {
    thread_local ScratchLink* link = nullptr;
    return link;
  }

  Renew renew_;
  ScratchLink* older_;
};

template <typename T>
class Scratch : private ScratchLink {
 public:
  Scratch() : ScratchLink([](ScratchLink& link) { static_cast<Scratch&>(link).value_.reset(); }) {}

  T& operator*() {
    if (!value_) value_ = std::make_unique<T>();
    return *value_;
  }
  T* operator->() { return &**this; }

 private:
  std::unique_ptr<T> value_;
};

// Frees all of this thread's. An Allowance does so after a job that allocated much.
inline void renewScratch() {
  for (ScratchLink* link = ScratchLink::newest(); link; link = link->older_) link->renew_(*link);
}

}  // namespace karat
