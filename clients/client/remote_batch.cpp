// gRPC picks a server once for each call. So a batch runs as several couriers, each of which opens one short
// stream after another. That spreads the work, finds new servers, and leaves a draining one within a second.
#include "clients/client/remote_batch.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <thread>
#include <vector>

#include "clients/client/backlog.h"
#include "kernel/base/parallel.h"

namespace karat {
namespace {

using namespace std::chrono_literals;
using FarmClock = Backlog::Clock;

constexpr auto kStreamLife = 1s;
constexpr size_t kMostStreamRequests = 4096;
constexpr size_t kMostUnanswered = 16;  // on one stream

enum class Revisions { Any, OnlyOurs };

// The requests that one stream has not answered yet. Its sender and its receiver share this.
class Unanswered {
 public:
  void add(const Backlog::Taken& parcel) {
    const std::lock_guard lock(mutex_);
    parcels_[parcel->message->id()] = parcel;
  }

  // Null if there is no such request.
  Backlog::Taken remove(uint64_t id) {
    const std::lock_guard lock(mutex_);
    changed_.notify_one();
    auto node = parcels_.extract(id);
    return node ? std::move(node.mapped()) : nullptr;
  }

  // False if no more answers will come.
  bool waitForFewerThan(size_t count) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return closed_ || parcels_.size() < count; });
    return !closed_;
  }

  void close() {
    const std::lock_guard lock(mutex_);
    closed_ = true;
    changed_.notify_one();
  }

  // Once only one thread is left.
  const std::map<uint64_t, Backlog::Taken>& rest() const { return parcels_; }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::map<uint64_t, Backlog::Taken> parcels_;
  bool closed_ = false;
};

class FarmRun {
 public:
  FarmRun(Connection& connection, const FrameBatch& batch, Revisions revisions)
      : connection_(connection),
        revisions_(revisions),
        couriers_(std::clamp<size_t>(connection.options().streams, 1, batch.count)),
        // A few slow frames must not all queue on one server.
        window_(std::clamp<size_t>(batch.count / (4 * couriers_), 1, kMostUnanswered)),
        backlog_(batch, couriers_, abandon_.get_token()) {}

  void run() {
    const auto work = [this] { guarded([this] { runCourier(); }); };
    std::vector<std::jthread> others(couriers_ - 1);
    for (std::jthread& thread : others) thread = std::jthread(work);
    work();
    others.clear();
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  // These threads block on the network, so they are not the pool's own. Their parallel loops share one.
  void guarded(const std::function<void()>& work) {
    try {
      workers_.run(work);
    } catch (...) {
      std::call_once(failed_, [this] { failure_ = std::current_exception(); });
      abandon_.request_stop();
    }
  }

  void runCourier() {
    // Starting with one request gives the other servers time to connect. After a failure, it parts a scene
    // that crashes servers from its neighbours.
    size_t quota = 1;
    while (const Backlog::Taken first = backlog_.take()) {
      const std::optional<Error> trouble = carry(first, quota);
      quota = trouble ? 1 : std::min(4 * quota, kMostStreamRequests);
      if (!trouble || abandon_.stop_requested()) continue;

      const auto lasted = std::chrono::duration_cast<std::chrono::milliseconds>(noteTrouble());
      if (lasted >= connection_.patience()) {
        // Another courier may only be waiting for slow frames.
        if (--couriers_ == 0) throw Error(*trouble);
        return;
      }
      const auto pause = std::clamp<std::chrono::milliseconds>(lasted / 2, 2ms, 1s);
      // gRPC makes headway with connecting only while some thread waits in it.
      connection_.isReady() ? backlog_.rest(pause) : void(connection_.isReady(pause));
    }
  }

  // How long it has been since the first trouble after the last answer.
  FarmClock::duration noteTrouble() {
    const FarmClock::time_point now = FarmClock::now();
    FarmClock::time_point since;
    return troubledSince_.compare_exchange_strong(since, now) ? FarmClock::duration() : now - since;
  }

  // One stream, from start to end. Returns what went wrong, if another stream may do better.
  std::optional<Error> carry(const Backlog::Taken& first, size_t quota) {
    const bool hadServer = connection_.isReady();
    BatchCall call(connection_);
    const std::stop_callback onAbandon(abandon_.get_token(), [&] { call.cancel(); });
    Unanswered unanswered;
    std::optional<Error> trouble;
    const auto receive = [&] {
      guarded([&] { trouble = receiveAll(call, unanswered); });
      unanswered.close();
    };
    std::jthread receiver;
    if (quota > 1) receiver = std::jthread(receive);
    guarded([&] { sendAll(call, unanswered, first, quota); });
    quota > 1 ? receiver.join() : receive();

    const grpc::Status status = call.finish();
    if (abandon_.stop_requested()) return std::nullopt;
    const bool counts = hadServer && !trouble;
    if (!trouble && unanswered.rest().empty()) return std::nullopt;
    if (!trouble) {
      call.expect(!status.ok(), "too few answers");
      trouble = connection_.errorOf(status);
      if (!isWorthAnotherStream(status.error_code())) throw Error(*trouble);
    }
    for (const auto& [id, parcel] : unanswered.rest())
      counts ? backlog_.lost(parcel, *trouble) : backlog_.putBack(parcel);
    return trouble;
  }

  void sendAll(BatchCall& call, Unanswered& unanswered, Backlog::Taken parcel, size_t quota) {
    const FarmClock::time_point end = FarmClock::now() + kStreamLife;
    while (parcel) {
      // An offer changes the size.
      const size_t bytes = parcel->offer ? parcel->message->ByteSizeLong() : parcel->bytes;
      if (std::optional<Error> refusal = connection_.refusalForSize(bytes)) {
        backlog_.answered(parcel, {parcel->message->id(), std::move(*refusal), grpc::OUT_OF_RANGE});
        break;
      }
      unanswered.add(parcel);
      const bool last = --quota == 0;
      if (!call.send(*parcel->message, last) || last) return;
      parcel = nullptr;
      if (unanswered.waitForFewerThan(window_) && FarmClock::now() < end) parcel = backlog_.tryTake();
    }
    call.endSending();
  }

  // Returns an error if it left the server because of its pixel revision.
  std::optional<Error> receiveAll(BatchCall& call, Unanswered& unanswered) {
    while (std::optional<BatchAnswer> answer = call.receive()) {
      connection_.noteAnswer();
      const uint32_t revision = answer->pixelRevision;
      if (revisions_ == Revisions::OnlyOurs && revision != 0 && revision != kPixelRevision) {
        call.cancel();
        return connection_.errorOf(
            {grpc::UNAVAILABLE,
             fmt::format("it draws pixel revision {}, and this release of Karat needs a server "
                         "that draws revision {}; use the same release on both sides",
                         revision, kPixelRevision)});
      }
      const Backlog::Taken parcel = unanswered.remove(answer->id);
      call.expect(parcel != nullptr, "an answer that was not asked for");
      troubledSince_ = FarmClock::time_point();
      backlog_.answered(parcel, std::move(*answer));
    }
    return std::nullopt;
  }

  Connection& connection_;
  const Revisions revisions_;
  std::atomic<size_t> couriers_;  // that have not given up
  const size_t window_;
  std::stop_source abandon_;
  Backlog backlog_;
  Workers workers_{threadCount()};
  std::atomic<FarmClock::time_point> troubledSince_{};
  std::once_flag failed_;
  std::exception_ptr failure_;
};

}  // namespace

Rendered renderRemotely(Connection& connection, Owned<v1::RenderRequest> request) {
  BatchOutcome result;
  const FrameBatch one{1, [&](size_t) { return std::move(request); },
                       [&](size_t, BatchOutcome outcome) { result = std::move(outcome); }};
  FarmRun(connection, one, Revisions::Any).run();
  if (const auto* error = std::get_if<Error>(&result)) throw Error(*error);
  return std::get<Rendered>(std::move(result));
}

void renderBatchRemotely(Connection& connection, const FrameBatch& batch) {
  if (batch.count > 0) FarmRun(connection, batch, Revisions::OnlyOurs).run();
}

}  // namespace karat
