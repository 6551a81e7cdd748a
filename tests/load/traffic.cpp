#include "tests/load/traffic.h"

#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/impl/codegen/proto_utils.h>

#include <cmath>
#include <thread>

#include "kernel/base/error.h"
#include "kernel/draw/digest.h"
#include "kernel/image/encode.h"
#include "tests/support/requests.h"
#include "tests/support/scenes.h"

namespace karat::test {
namespace {

using Seconds = std::chrono::duration<double>;

// Empty if the reply is right.
std::string faultOf(const Order& order, const grpc::Status& status, grpc::ByteBuffer& bytes) {
  if (status.error_code() != order.code)
    return fmt::format("status {}: {}", +status.error_code(), status.error_message());
  if (!status.ok()) return "";
  v1::RenderReply reply;
  if (!grpc::SerializationTraits<v1::RenderReply>::Deserialize(&bytes, &reply).ok()) return "a damaged reply";
  if (reply.digest() != order.digest || !reply.has_scan()) return "a wrong digest, or no scan";
  return (reply.has_png() ? reply.png() : reply.frame().rgba()) == order.picture ? "" : "a wrong picture";
}

}  // namespace

Order::Order(std::string label, uint32_t share, const v1::Scene& scene, v1::RenderRequest::Picture form)
    : name(std::move(label)), weight(share) {
  v1::RenderRequest message;
  *message.mutable_scene() = scene;
  message.set_picture(form);
  request = rawBuffer(message.SerializeAsString());
  try {
    const Frame frame = drawOnCpu(scene);
    digest = karat::digest(frame.view());
    picture = form == v1::RenderRequest::PNG ? encodePng(frame.view()) : std::string(bytesOf(frame));
  } catch (const Error& error) {
    code = error.code() == ErrorCode::OverLimit ? grpc::OUT_OF_RANGE : grpc::INVALID_ARGUMENT;
  }
}

struct Traffic::Call {
  Order& order;
  grpc::GenericStub stub;
  Clock::time_point started = Clock::now();
  grpc::ClientContext context;
  grpc::ByteBuffer reply;
};

Traffic::Traffic(std::deque<Order> orders, std::string address, size_t clients)
    : orders_(std::move(orders)), address_(std::move(address)) {
  for (Order& order : orders_) deck_.insert(deck_.end(), order.weight, &order);
  for (size_t i = 0; i < clients; ++i) {
    if (!clients_.emplace_back(connectAlone(address_))
             ->WaitForConnected(std::chrono::system_clock::now() + std::chrono::seconds(20)))
      fail(ErrorCode::Fault, "client {} could not connect", i);
  }
}

void Traffic::reconnect() { clients_[dice_.below(clients_.size())] = connectAlone(address_); }

double Traffic::sendInTurn(size_t open, size_t count) {
  const Clock::time_point begin = Clock::now();
  for (size_t sent = 0; sent < count; ++sent) {
    waitForFewerThan(open);
    start();
  }
  waitForFewerThan(1);
  return count / Seconds(Clock::now() - begin).count();
}

double Traffic::sendAtRate(double perSecond, std::chrono::seconds time) {
  const Clock::time_point begin = Clock::now();
  size_t sent = 0;
  for (Seconds due{}; due < time; due += Seconds(-std::log(1 - dice_.between(0, 1)) / perSecond), ++sent) {
    std::this_thread::sleep_until(begin + due);
    start();
  }
  const double rate = sent / Seconds(Clock::now() - begin).count();
  waitForFewerThan(1);
  return rate;
}

void Traffic::start() {
  const size_t next = dealt_++ % deck_.size();
  std::swap(deck_[next], deck_[next + dice_.below(deck_.size() - next)]);
  auto* call = new Call{*deck_[next], grpc::GenericStub(clients_[dealt_ % clients_.size()])};
  {
    const std::lock_guard lock(mutex_);
    ++open_;
  }
  call->stub.UnaryCall(&call->context, "/karat.v1.Karat/Render", {}, &call->order.request, &call->reply,
                       [this, call](const grpc::Status& status) {
                         record(*call, status);
                         // First, because gRPC's own thread must not be the one to drop the last channel.
                         delete call;
                         const std::lock_guard lock(mutex_);
                         --open_;
                         ended_.notify_one();
                       });
}

void Traffic::record(Call& call, const grpc::Status& status) {
  const double ms = 1000 * Seconds(Clock::now() - call.started).count();
  const bool refused = status.error_code() == grpc::RESOURCE_EXHAUSTED && retryHintOf(call.context);
  const std::string fault = refused ? "" : faultOf(call.order, status, call.reply);
  const std::lock_guard lock(mutex_);
  if (refused) {
    ++call.order.refused;
  } else if (fault.empty()) {
    call.order.answerMs.push_back(ms);
  } else {
    ++faults_[call.order.name + ": " + fault];
  }
}

void Traffic::waitForFewerThan(size_t open) {
  std::unique_lock lock(mutex_);
  ended_.wait(lock, [&] { return open_ < open; });
}

}  // namespace karat::test
