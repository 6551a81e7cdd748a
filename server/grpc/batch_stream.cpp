#include "server/grpc/batch_stream.h"

#include <deque>
#include <memory>
#include <mutex>

#include "server/grpc/arrival.h"
#include "server/grpc/call_watch.h"
#include "server/grpc/status.h"
#include "server/grpc/wire.h"

namespace karat {
namespace {

// A request is open from when it is read until its last reply is written. Reading pauses while too many are
// open, so a client that is slow to read holds a bounded number of frames, and flow control then stops its
// writes.
class BatchStream final : public RawStreamReactor {
 public:
  BatchStream(grpc::CallbackServerContext& call, Engine& engine)
      : call_(call),
        engine_(engine),
        admission_(engine.admission()),
        cancellation_(cancellationOf(call, stop_)) {
    advance(std::unique_lock(mutex_));
  }

 private:
  struct Request {
    uint64_t id = 0;
    std::optional<Arrival> arrival;  // nothing if it was refused
    std::vector<grpc::ByteBuffer> replies;
  };

  struct Outgoing {
    grpc::ByteBuffer message;
    std::shared_ptr<Request> closes;  // with its last message
  };

  void OnReadDone(bool ok) override {
    // The read counts as under way until the end, which keeps the stream alive.
    if (ok) take(incoming_);
    std::unique_lock lock(mutex_);
    reading_ = false;
    readToEnd_ = !ok;
    advance(std::move(lock));
  }

  void OnWriteDone(bool ok) override {
    std::unique_lock lock(mutex_);
    std::shared_ptr<Request> closed = std::move(outgoing_.front().closes);
    outgoing_.pop_front();
    if (closed) {
      --unsent_;
      // Its end may wait for a cancellation of this call that is under way, which takes the lock.
      lock.unlock();
      closed.reset();
      lock.lock();
    }
    writing_ = false;
    if (!ok) stop_.request_stop();
    advance(std::move(lock));
  }

  void OnCancel() override {
    std::unique_lock lock(mutex_);
    stop_.request_stop();
    advance(std::move(lock));
  }

  void OnDone() override { delete this; }

  void take(grpc::ByteBuffer& bytes) {
    auto request = std::make_shared<Request>();
    request->id = peekBatchId(bytes);
    {
      const std::lock_guard lock(mutex_);
      ++drawing_;
    }
    const grpc::Status refusal =
        statusOfAttempt([&] { request->arrival.emplace(admission_, bytes, cancellation_); });
    bytes.Clear();
    if (!request->arrival) return reply(std::move(request), refusal);
    Arrival& arrival = *request->arrival;
    admission_.post(
        arrival.ticket(), [this, &arrival, &open = *request] { answer(open, arrival); },
        [this, request](const std::exception_ptr& failure) mutable {
          reply(std::move(request), statusOf(failure));
        });
  }

  // On a request thread.
  void answer(Request& open, Arrival& arrival) {
    const Owned<v1::BatchRequest> request;
    arrival.decode(*request);
    open.replies = encodeBatchReplies(request->id(), grpc::Status::OK,
                                      engine_.render(request->request(), arrival.ticket()->cancellation()));
  }

  void reply(std::shared_ptr<Request> request, const grpc::Status& status) {
    if (!status.ok()) {
      const bool busy = status.error_code() == grpc::RESOURCE_EXHAUSTED;
      request->replies = encodeBatchReplies(request->id, status, {},
                                            busy ? admission_.retryAfter() : std::chrono::milliseconds(0));
    }
    size_t bytes = 0;
    for (const grpc::ByteBuffer& message : request->replies) bytes += message.Length();
    if (request->arrival) request->arrival->awaitSending(bytes, call_);
    recordStreamRequest(call_, request->id, status,
                        request->arrival ? request->arrival->ticket()->trace() : RequestTrace());

    std::unique_lock lock(mutex_);
    for (grpc::ByteBuffer& message : request->replies) outgoing_.emplace_back().message.Swap(&message);
    outgoing_.back().closes = std::move(request);
    --drawing_;
    ++unsent_;
    advance(std::move(lock));
  }

  // Starts whatever may start now. Once the lock is released, only an operation that this call has claimed
  // keeps the stream alive, so nothing else of it is touched.
  void advance(std::unique_lock<std::mutex> lock) {
    const bool abandoned = stop_.stop_requested();
    // Twice the threads keeps each of them busy while earlier replies travel.
    const bool read =
        !reading_ && !readToEnd_ && !abandoned && drawing_ + unsent_ < 2 * admission_.limits().threads;
    const bool write = !writing_ && !outgoing_.empty() && !abandoned;
    reading_ |= read;
    writing_ |= write;
    const bool finish = !finished_ && !reading_ && !writing_ && drawing_ == 0;
    finished_ |= finish;
    const grpc::ByteBuffer* next = write ? &outgoing_.front().message : nullptr;
    lock.unlock();

    if (read) StartRead(&incoming_);
    if (write) StartWrite(next);
    if (finish) Finish(abandoned ? grpc::Status::CANCELLED : grpc::Status::OK);
  }

  grpc::CallbackServerContext& call_;
  Engine& engine_;
  Admission& admission_;
  std::stop_source stop_;
  const Cancellation cancellation_;

  std::mutex mutex_;
  grpc::ByteBuffer incoming_;
  std::deque<Outgoing> outgoing_;  // the first stays in place while it is written
  int drawing_ = 0;
  int unsent_ = 0;
  bool reading_ = false;
  bool readToEnd_ = false;
  bool writing_ = false;
  bool finished_ = false;
};

}  // namespace

RawStreamReactor* startBatchStream(grpc::CallbackServerContext& call, Engine& engine) {
  return new BatchStream(call, engine);
}

}  // namespace karat
