#include "server/grpc/frames_stream.h"

#include <grpcpp/alarm.h>

#include <deque>
#include <memory>
#include <mutex>

#include "server/engine/frame_sequence.h"
#include "server/grpc/arrival.h"
#include "server/grpc/call_watch.h"
#include "server/grpc/status.h"
#include "server/grpc/wire.h"

namespace karat {
namespace {

// The request's own ticket holds the scene's memory for the whole call. Each run is admitted like a request
// of its own, and keeps its ticket until it has been written. No thread waits for the client.
class FramesStream final : public RawWriteReactor {
 public:
  FramesStream(grpc::CallbackServerContext& call, grpc::ByteBuffer& bytes, Engine& engine)
      : call_(call), admission_(engine.admission()), cancellation_(cancellationOf(call, stop_)) {
    const grpc::Status refusal = statusOfAttempt([&] { arrival_.emplace(admission_, bytes, cancellation_); });
    if (!arrival_) {
      opened(refusal);
      return;
    }
    Arrival& arrival = *arrival_;
    admission_.post(
        arrival.ticket(),
        [this, &arrival, &engine] {
          arrival.decode(*request_);
          sequence_ = std::make_unique<FrameSequence>(engine, *request_, admission_.limits().threads);
          requestBytes_ = request_->SpaceUsedLong();
        },
        [this, &arrival](const std::exception_ptr& failure) {
          recordWork(call_, arrival.ticket()->trace());
          arrival.ticket()->keepOnly(requestBytes_);
          opened(statusOf(failure));
        });
  }

 private:
  struct Run {
    size_t index = 0;
    bool drawn = false;
    grpc::Status status;
    std::vector<SequenceFrame> frames;
    std::shared_ptr<Ticket> ticket;
    std::optional<std::stop_callback<std::function<void()>>> onUnread;
  };

  void opened(const grpc::Status& status) {
    if (status.error_code() == grpc::RESOURCE_EXHAUSTED)
      call_.AddTrailingMetadata("grpc-retry-pushback-ms", std::to_string(admission_.retryAfter().count()));
    std::unique_lock lock(mutex_);
    --busy_;
    if (status.ok()) window_ = sequence_->window();
    if (!status.ok()) end(status);
    advance(std::move(lock));
  }

  void launch(Run& run) {
    const grpc::Status refusal = statusOfAttempt([&] {
      cancellation_.throwIfFired();
      run.ticket = admission_.admit(cancellation_);
    });
    if (!refusal.ok()) return settle(run, refusal);
    admission_.post(
        run.ticket, [this, &run] { run.frames = sequence_->draw(run.index, run.ticket->cancellation()); },
        [this, &run](const std::exception_ptr& failure) { settle(run, statusOf(failure)); });
  }

  void settle(Run& run, const grpc::Status& status) {
    if (run.ticket) recordWork(call_, run.ticket->trace());
    if (status.ok()) {
      size_t bytes = 0;
      for (const SequenceFrame& frame : run.frames) {
        bytes += frame.rendered.reply.ByteSizeLong() + frame.rendered.frame.pixels.size();
        for (const FilePiece& piece : frame.pieces) bytes += piece.bytes.size();
      }
      run.ticket->keepOnly(bytes);
      run.onUnread.emplace(run.ticket->unread(), [this] { call_.TryCancel(); });
    } else {
      run.frames.clear();
      run.ticket.reset();
    }
    std::unique_lock lock(mutex_);
    run.drawn = true;
    run.status = status;
    --busy_;
    advance(std::move(lock));
  }

  void OnWriteDone(bool ok) override {
    std::unique_lock lock(mutex_);
    outgoing_.pop_front();
    if (outgoing_.empty()) {
      std::unique_ptr<Run> written = std::move(runs_.front());
      runs_.pop_front();
      // Its end may wait for a cancellation of this call that is under way, which takes the lock.
      lock.unlock();
      written.reset();
      lock.lock();
    }
    writing_ = false;
    if (!ok) end(grpc::Status::CANCELLED);
    advance(std::move(lock));
  }

  void OnCancel() override {
    std::unique_lock lock(mutex_);
    end(grpc::Status::CANCELLED);
    advance(std::move(lock));
  }

  void OnDone() override { delete this; }

  // The runs after a refused one may hold the very memory that it lacked, so they all start again.
  void resume() {
    std::unique_lock lock(mutex_);
    started_ = runs_.front()->index;
    std::deque<std::unique_ptr<Run>> dropped = std::exchange(runs_, {});
    lock.unlock();
    dropped.clear();
    lock.lock();
    window_ = std::max<size_t>(pausedWindow_ / 2, 1);
    --busy_;
    advance(std::move(lock));
  }

  // These three need the lock.
  void end(const grpc::Status& status) {
    if (!stop_.stop_requested()) status_ = status;
    stop_.request_stop();
  }

  // A busy moment must not cost a client all the frames that it has had.
  void backOff() {
    if (window_ > 0) pausedWindow_ = std::exchange(window_, 0);
    if (busy_ > 0) return;
    ++busy_;
    ++refusals_;
    pause_ = std::make_unique<grpc::Alarm>();
    pause_->Set(std::chrono::system_clock::now() + admission_.retryAfter(),
                [this](bool /*due*/) { resume(); });
  }

  void queueFirstRun() {
    Run& run = *runs_.front();
    if (run.status.error_code() == grpc::RESOURCE_EXHAUSTED && refusals_ < kMostRefusals) return backOff();
    if (!run.status.ok()) return end(run.status);
    refusals_ = 0;
    const grpc::Status status = statusOfAttempt([&] {
      for (SequenceFrame& frame : run.frames) {
        sequence_->place(frame);
        for (grpc::ByteBuffer& message : encodeFrameReplies(std::move(frame)))
          outgoing_.emplace_back().Swap(&message);
      }
    });
    if (!status.ok()) end(status);
  }

  // Starts whatever may start now. Once the lock is released, only an operation that this call has claimed
  // keeps the stream alive.
  void advance(std::unique_lock<std::mutex> lock) {
    if (!stop_.stop_requested() && !writing_ && outgoing_.empty() && !runs_.empty() && runs_.front()->drawn)
      queueFirstRun();
    const bool going = !stop_.stop_requested();
    std::vector<Run*> launched;
    while (going && runs_.size() < window_ && started_ < sequence_->runCount()) {
      launched.push_back(runs_.emplace_back(std::make_unique<Run>()).get());
      launched.back()->index = started_++;
      ++busy_;
    }
    const grpc::ByteBuffer* next = going && !writing_ && !outgoing_.empty() ? &outgoing_.front() : nullptr;
    writing_ = writing_ || next;
    const bool finish = !finished_ && !writing_ && busy_ == 0;
    finished_ = finished_ || finish;
    lock.unlock();

    if (next) StartWrite(next);
    for (Run* run : launched) launch(*run);
    if (finish) Finish(status_);
  }

  static constexpr int kMostRefusals = 20;  // in a row

  grpc::CallbackServerContext& call_;
  Admission& admission_;
  std::stop_source stop_;
  const Cancellation cancellation_;

  std::optional<Arrival> arrival_;
  const Owned<v1::FramesRequest> request_;
  size_t requestBytes_ = 0;
  std::unique_ptr<FrameSequence> sequence_;

  std::mutex mutex_;
  std::deque<std::unique_ptr<Run>> runs_;  // started, and not yet written
  std::deque<grpc::ByteBuffer> outgoing_;  // of the first run; the first stays in place while it is written
  grpc::Status status_;
  size_t started_ = 0;
  size_t window_ = 0;  // how many runs may be open
  size_t pausedWindow_ = 0;
  std::unique_ptr<grpc::Alarm> pause_;
  int busy_ = 1;  // reading the request, runs that are not yet drawn, and a pause
  int refusals_ = 0;
  bool writing_ = false;
  bool finished_ = false;
};

}  // namespace

RawWriteReactor* startFramesStream(grpc::CallbackServerContext& call, grpc::ByteBuffer& request,
                                   Engine& engine) {
  return new FramesStream(call, request, engine);
}

}  // namespace karat
