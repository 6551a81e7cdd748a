#include "clients/client/open_offers.h"

#include <algorithm>

namespace karat {
namespace {

// Requests that hold only hashes are so small that gRPC's flow control would let thousands out.
constexpr size_t kMostOpenBytes = size_t{256} << 20;

}  // namespace

OpenOffers::Request OpenOffers::open(v1::BatchRequest request) {
  auto shared = std::make_shared<v1::BatchRequest>(std::move(request));
  if (shared->request().scene().assets().empty()) return shared;
  const size_t bytes = shared->ByteSizeLong();
  Entry entry{shared, AssetOffer(*shared->mutable_request()->mutable_scene()), bytes};
  const auto& withheld = entry.offer.withheld();
  if (withheld.empty()) return shared;

  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] {
    const auto isScouted = [&](const AssetOffer::Withheld& asset) { return scouted_.contains(asset.sha256); };
    return abandoned_ || (openBytes_ < kMostOpenBytes && std::ranges::none_of(withheld, isScouted));
  });
  for (const AssetOffer::Withheld& asset : withheld) {
    if (seen_.insert(asset.sha256).second) entry.scouted.push_back(asset.sha256);
  }
  scouted_.insert(entry.scouted.begin(), entry.scouted.end());
  openBytes_ += bytes;
  entries_.emplace(shared->id(), std::move(entry));
  return shared;
}

void OpenOffers::endOpening() {
  const std::lock_guard lock(mutex_);
  openingEnded_ = true;
  changed_.notify_all();
}

bool OpenOffers::settle(uint64_t id, const Error* failure) {
  const std::lock_guard lock(mutex_);
  const auto found = entries_.find(id);
  if (found == entries_.end()) return true;
  changed_.notify_all();
  Entry& entry = found->second;
  if (failure && entry.offer.amend(*failure, *entry.request->mutable_request()->mutable_scene())) {
    resends_.push_back(entry.request);
    return false;
  }
  for (const std::string& hash : entry.scouted) scouted_.erase(hash);
  openBytes_ -= entry.bytes;
  entries_.erase(found);
  return true;
}

OpenOffers::Request OpenOffers::nextToResend() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return abandoned_ || !resends_.empty() || (openingEnded_ && entries_.empty()); });
  if (abandoned_ || resends_.empty()) return nullptr;
  Request next = std::move(resends_.front());
  resends_.pop_front();
  return next;
}

bool OpenOffers::allSettled() {
  const std::lock_guard lock(mutex_);
  return entries_.empty();
}

void OpenOffers::abandon() {
  const std::lock_guard lock(mutex_);
  abandoned_ = true;
  changed_.notify_all();
}

}  // namespace karat
