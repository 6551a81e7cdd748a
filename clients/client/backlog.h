// The frames of a batch that have no outcome yet. Streams take requests from here, and bring each one back,
// answered or not. This decides what is sent again, when, and how often.
#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <stop_token>

#include "clients/client/asset_offer.h"
#include "clients/client/batch_call.h"

namespace karat {

// How often one frame may be refused by a busy server before that is its outcome.
inline constexpr int kMostRefusals = 12;

// Any number of threads may call at once. The batch's functions run on as many at a time as threadCount().
class Backlog {
 public:
  using Clock = std::chrono::steady_clock;

  struct Parcel {
    std::optional<Owned<v1::RenderRequest>> request;
    Owned<v1::BatchRequest> message;  // borrows the request
    std::optional<AssetOffer> offer;
    size_t bytes = 0;
    int losses = 0;
    int refusals = 0;
    Clock::time_point notBefore;
  };
  using Taken = std::shared_ptr<Parcel>;

  // Waiting ends once every frame has its outcome, or `abandoned` fires.
  Backlog(const FrameBatch& batch, size_t streams, std::stop_token abandoned);

  // A request to send, or null if none may go just now.
  Taken tryTake();
  // Null only once waiting has ended.
  Taken take();
  void rest(Clock::duration time);

  // Each taken request comes back through one of these.
  void answered(const Taken& parcel, BatchAnswer answer);
  void lost(const Taken& parcel, const Error& cause);
  // For one that no fit server has seen, which does not count against it.
  void putBack(Taken parcel);

 private:
  class Turns {
   public:
    explicit Turns(int count) : free_(count) {}
    void lock();
    void unlock();

   private:
    std::mutex mutex_;
    std::condition_variable freed_;
    int free_;
  };

  Taken make(size_t index);
  void settle(const Parcel& parcel, BatchOutcome outcome);
  // These need the lock.
  Taken takeWaiting();
  void announce();

  const FrameBatch& batch_;
  const size_t streams_;
  const std::stop_token abandoned_;
  Turns making_;
  Turns delivering_;

  std::mutex mutex_;
  std::condition_variable_any changed_;
  uint64_t changes_ = 0;
  size_t nextIndex_ = 0;
  size_t unsettled_;
  size_t heldBytes_ = 0;
  std::deque<Taken> waiting_;
  // Requests that are lost together are resent together. Their last tries go one at a time, so that a scene
  // that crashes servers does not take its neighbours with it.
  const Parcel* onLastChance_ = nullptr;
  // The first request with a hash finds out whether it is known while the others wait, so a thousand scenes
  // that share a font upload it once.
  std::set<std::string> seenHashes_;
  std::map<std::string, const Parcel*> scouts_;
};

}  // namespace karat
