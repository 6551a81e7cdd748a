#include "clients/client/backlog.h"

#include <algorithm>
#include <span>

#include "kernel/base/parallel.h"

namespace karat {
namespace {

// Requests are kept until they are answered.
constexpr size_t kMostHeldBytes = size_t{256} << 20;

Backlog::Clock::duration backoffAfter(int attempts) {
  return std::chrono::milliseconds(std::min(10 << attempts, 5000));
}

bool isLastChance(const Backlog::Parcel& parcel) { return parcel.losses == kMostLosses - 1; }

std::span<const AssetOffer::Withheld> withheldBy(const Backlog::Parcel& parcel) {
  if (!parcel.offer) return {};
  return parcel.offer->withheld();
}

}  // namespace

void Backlog::Turns::lock() {
  std::unique_lock lock(mutex_);
  freed_.wait(lock, [this] { return free_ > 0; });
  --free_;
}

void Backlog::Turns::unlock() {
  const std::lock_guard lock(mutex_);
  ++free_;
  freed_.notify_one();
}

Backlog::Backlog(const FrameBatch& batch, size_t streams, std::stop_token abandoned)
    : batch_(batch),
      streams_(streams),
      abandoned_(std::move(abandoned)),
      making_(threadCount()),
      delivering_(threadCount()),
      unsettled_(batch.count) {}

Backlog::Taken Backlog::tryTake() {
  const std::lock_guard turn(making_);
  std::unique_lock lock(mutex_);
  while (!abandoned_.stop_requested()) {
    if (Taken parcel = takeWaiting()) return parcel;
    // Requests that have to wait hold new ones back, which is what a busy farm needs.
    if (nextIndex_ == batch_.count || waiting_.size() >= streams_ || heldBytes_ >= kMostHeldBytes) break;
    const size_t index = nextIndex_++;
    lock.unlock();
    Taken made = make(index);
    lock.lock();
    if (!made) continue;
    heldBytes_ += made->bytes;
    waiting_.push_back(std::move(made));
  }
  return nullptr;
}

Backlog::Taken Backlog::take() {
  std::unique_lock lock(mutex_);
  while (unsettled_ > 0 && !abandoned_.stop_requested()) {
    const uint64_t seen = changes_;
    const Clock::time_point asked = Clock::now();
    lock.unlock();
    if (Taken parcel = tryTake()) return parcel;
    lock.lock();
    Clock::time_point due = asked + std::chrono::hours(1);
    for (const Taken& parcel : waiting_) {
      if (parcel->notBefore > asked) due = std::min(due, parcel->notBefore);
    }
    changed_.wait_until(lock, abandoned_, due, [&] { return changes_ != seen; });
  }
  return nullptr;
}

void Backlog::rest(Clock::duration time) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, abandoned_, time, [this] { return unsettled_ == 0; });
}

void Backlog::answered(const Taken& parcel, BatchAnswer answer) {
  const Error* failure = std::get_if<Error>(&answer.outcome);
  if (!failure) return settle(*parcel, std::move(answer.outcome));
  // Only a server that is stopping says these of one request.
  if (answer.code == grpc::UNAVAILABLE || answer.code == grpc::CANCELLED) return lost(parcel, *failure);
  if (answer.code == grpc::RESOURCE_EXHAUSTED && ++parcel->refusals < kMostRefusals) {
    parcel->notBefore =
        Clock::now() + std::max<Clock::duration>(answer.retryAfter, backoffAfter(parcel->refusals));
    return putBack(parcel);
  }
  if (parcel->offer && parcel->offer->amend(*failure, *(*parcel->request)->mutable_scene()))
    return putBack(parcel);
  settle(*parcel, std::move(answer.outcome));
}

void Backlog::lost(const Taken& parcel, const Error& cause) {
  if (++parcel->losses == kMostLosses) {
    return settle(*parcel,
                  Error(ErrorCode::Fault, fmt::format("sent {} times without an answer; the last time: {}",
                                                      kMostLosses, cause.what())));
  }
  parcel->notBefore = Clock::now() + backoffAfter(parcel->losses);
  putBack(parcel);
}

void Backlog::putBack(Taken parcel) {
  const std::lock_guard lock(mutex_);
  if (onLastChance_ == parcel.get()) onLastChance_ = nullptr;
  waiting_.push_front(std::move(parcel));
  announce();
}

Backlog::Taken Backlog::make(size_t index) {
  auto parcel = std::make_shared<Parcel>();
  parcel->message->set_id(index);
  try {
    parcel->request = batch_.request(index);
    parcel->message->unsafe_arena_set_allocated_request(parcel->request->get());
    parcel->bytes = requireSendable(*parcel->message);
  } catch (const Error& error) {
    settle(*parcel, error);
    return nullptr;
  }
  v1::RenderRequest& request = **parcel->request;
  if (!request.scene().assets().empty()) parcel->offer.emplace(*request.mutable_scene());
  return parcel;
}

void Backlog::settle(const Parcel& parcel, BatchOutcome outcome) {
  {
    const std::lock_guard turn(delivering_);
    batch_.done(parcel.message->id(), std::move(outcome));
  }
  const std::lock_guard lock(mutex_);
  std::erase_if(scouts_, [&](const auto& scout) { return scout.second == &parcel; });
  if (onLastChance_ == &parcel) onLastChance_ = nullptr;
  heldBytes_ -= parcel.bytes;
  --unsettled_;
  announce();
}

Backlog::Taken Backlog::takeWaiting() {
  const auto found = std::ranges::find_if(waiting_, [&, now = Clock::now()](const Taken& parcel) {
    if (onLastChance_ && isLastChance(*parcel)) return false;
    return parcel->notBefore <= now && std::ranges::all_of(withheldBy(*parcel), [&](const auto& asset) {
             const auto scout = scouts_.find(asset.sha256);
             return scout == scouts_.end() || scout->second == parcel.get();
           });
  });
  if (found == waiting_.end()) return nullptr;
  Taken parcel = std::move(*found);
  waiting_.erase(found);
  if (isLastChance(*parcel)) onLastChance_ = parcel.get();
  for (const AssetOffer::Withheld& asset : withheldBy(*parcel)) {
    if (seenHashes_.insert(asset.sha256).second) scouts_[asset.sha256] = parcel.get();
  }
  return parcel;
}

void Backlog::announce() {
  ++changes_;
  changed_.notify_all();
}

}  // namespace karat
