// Render calls in bulk, each checked against a picture that was drawn in process.
#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "karat/v1/service.pb.h"
#include "tests/support/calls.h"
#include "tests/support/dice.h"

namespace karat::test {

// One kind of request, and what has become of it.
struct Order {
  Order(std::string label, uint32_t share, const v1::Scene& scene,
        v1::RenderRequest::Picture form = v1::RenderRequest::PNG);

  std::string name;
  uint32_t weight;
  grpc::ByteBuffer request;
  grpc::StatusCode code = grpc::OK;
  std::string digest;
  std::string picture;

  std::vector<double> answerMs;
  size_t refused = 0;  // as RESOURCE_EXHAUSTED, with a hint
};

class Traffic {
 public:
  using Clock = std::chrono::steady_clock;

  Traffic(std::deque<Order> orders, std::string address, size_t clients);

  // Keeps that many calls open, until `count` have ended. Returns their rate, a second.
  double sendInTurn(size_t open, size_t count);
  // Starts calls at random moments, however slowly they are answered. Returns the rate that it kept up.
  double sendAtRate(double perSecond, std::chrono::seconds time);
  // Gives one client a new connection.
  void reconnect();

  // Between sendings.
  std::deque<Order>& orders() { return orders_; }
  // Calls that were neither right nor cleanly refused, counted by what was wrong.
  const std::map<std::string, size_t>& faults() const { return faults_; }

 private:
  struct Call;

  void start();
  void record(Call& call, const grpc::Status& status);
  void waitForFewerThan(size_t open);

  std::deque<Order> orders_;
  std::vector<Order*> deck_;  // each as often as its weight, so that every round has the same mix
  size_t dealt_ = 0;
  std::string address_;
  std::vector<std::shared_ptr<grpc::Channel>> clients_;
  Dice dice_{1};

  std::mutex mutex_;
  std::condition_variable ended_;
  size_t open_ = 0;
  std::map<std::string, size_t> faults_;
};

}  // namespace karat::test
