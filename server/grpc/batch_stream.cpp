#include "server/grpc/batch_stream.h"

#include <deque>
#include <memory>
#include <mutex>

#include "server/grpc/status.h"
#include "server/grpc/wire.h"

namespace karat {
namespace {

// A request is open from when it is read until its last reply is written. Reading pauses while too many are
// open, so a client that is slow to read holds a bounded number of frames, and flow control then stops its
// writes.
class BatchStream final : public RawStreamReactor {
 public:
  BatchStream(const grpc::CallbackServerContext& call, Engine& engine, RequestThreads& threads)
      : engine_(engine), threads_(threads), cancellation_(cancellationOf(call, stop_)) {
    advance(std::unique_lock(mutex_));
  }

 private:
  struct Outgoing {
    grpc::ByteBuffer message;
    bool closesRequest = false;
  };

  void OnReadDone(bool ok) override {
    std::unique_lock lock(mutex_);
    reading_ = false;
    readToEnd_ = !ok;
    if (ok) {
      ++drawing_;
      auto bytes = std::make_shared<grpc::ByteBuffer>();
      bytes->Swap(&incoming_);
      threads_.post([this, bytes] { answer(*bytes); });
    }
    advance(std::move(lock));
  }

  void OnWriteDone(bool ok) override {
    std::unique_lock lock(mutex_);
    writing_ = false;
    if (outgoing_.front().closesRequest) --unsent_;
    outgoing_.pop_front();
    if (!ok) stop_.request_stop();
    advance(std::move(lock));
  }

  void OnCancel() override {
    std::unique_lock lock(mutex_);
    stop_.request_stop();
    advance(std::move(lock));
  }

  void OnDone() override { delete this; }

  // On a request thread.
  void answer(grpc::ByteBuffer& bytes) {
    google::protobuf::Arena arena;
    auto& request = *google::protobuf::Arena::CreateMessage<v1::BatchRequest>(&arena);
    Rendered rendered;
    const grpc::Status status = statusOfAttempt([&] {
      decodeRequest(bytes, request);
      rendered = engine_.render(request.request(), cancellation_);
    });
    std::vector<grpc::ByteBuffer> messages = encodeBatchReplies(request.id(), status, std::move(rendered));

    std::unique_lock lock(mutex_);
    for (grpc::ByteBuffer& message : messages) outgoing_.emplace_back().message.Swap(&message);
    outgoing_.back().closesRequest = true;
    --drawing_;
    ++unsent_;
    advance(std::move(lock));
  }

  // Starts whatever may start now. Once the lock is released, only an operation that this call has claimed
  // keeps the stream alive, so nothing else of it is touched.
  void advance(std::unique_lock<std::mutex> lock) {
    const bool abandoned = stop_.stop_requested();
    // Twice the threads keeps each of them busy while earlier replies travel.
    const bool read = !reading_ && !readToEnd_ && !abandoned && drawing_ + unsent_ < 2 * threads_.count();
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

  Engine& engine_;
  RequestThreads& threads_;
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

RawStreamReactor* startBatchStream(const grpc::CallbackServerContext& call, Engine& engine,
                                   RequestThreads& threads) {
  return new BatchStream(call, engine, threads);
}

}  // namespace karat
