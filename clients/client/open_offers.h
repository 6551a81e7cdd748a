// The requests of one stream that went out with hashes, kept until it is known whether they must go again.
#pragma once

#include <condition_variable>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <set>

#include "clients/client/asset_offer.h"
#include "karat/v1/service.pb.h"

namespace karat {

// Threads that send, threads that receive and one that resends all call this at once.
class OpenOffers {
 public:
  using Request = std::shared_ptr<const v1::BatchRequest>;

  // The request as it should first be sent. This waits while too much is open, and while an earlier request
  // is finding out about one of its hashes: a thousand scenes that share a font then upload it once.
  Request open(v1::BatchRequest request);
  // After the last call of open().
  void endOpening();

  // For each answer; `failure` is null for a success. False if the request will be sent again.
  bool settle(uint64_t id, const Error* failure);

  // Waits for a request to send again. Null once there can be no more.
  Request nextToResend();

  // The call is over, so nothing waits any longer.
  void abandon();
  bool allSettled();

 private:
  struct Entry {
    std::shared_ptr<v1::BatchRequest> request;
    AssetOffer offer;
    size_t bytes = 0;
    std::vector<std::string> scouted;
  };

  std::mutex mutex_;
  std::condition_variable changed_;
  std::map<uint64_t, Entry> entries_;
  size_t openBytes_ = 0;
  std::set<std::string> seen_;
  std::set<std::string> scouted_;  // first seen in a request that is still open
  std::deque<Request> resends_;
  bool openingEnded_ = false;
  bool abandoned_ = false;
};

}  // namespace karat
