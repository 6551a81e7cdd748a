#include "clients/client/remote_batch.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "clients/client/open_offers.h"
#include "kernel/base/parallel.h"
#include "kernel/scene/lower.h"

namespace karat {
namespace {

v1::BatchRequest sendableRequest(size_t index, v1::RenderRequest request) {
  v1::BatchRequest message;
  message.set_id(index);
  *message.mutable_request() = std::move(request);
  requireSendable(message);
  return message;
}

struct Answer {
  size_t index = 0;
  BatchOutcome outcome;
};

// One call, with ids from 0 to count - 1. Several threads may send and receive at once.
class BatchCall {
 public:
  BatchCall(Connection& connection, size_t count)
      : connection_(connection),
        call_(connection.newCall()),
        stream_(connection.stub().RenderBatch(call_.get())),
        awaited_(count) {}

  // False if the call is over.
  bool send(const v1::BatchRequest& request) {
    const std::lock_guard lock(sending_);
    awaited_[request.id()] = true;
    return stream_->Write(request);
  }

  void endSending() {
    const std::lock_guard lock(sending_);
    stream_->WritesDone();
  }

  // Nothing if the call is over.
  std::optional<Answer> receive() {
    const std::lock_guard lock(receiving_);
    if (!readMessage()) return std::nullopt;
    const size_t index = message_.id();
    expect(index < awaited_.size() && awaited_[index], "an answer that was not asked for");
    std::optional<BatchOutcome> outcome = readOutcome();
    if (!outcome) return std::nullopt;
    awaited_[index] = false;
    return Answer{index, std::move(*outcome)};
  }

  void cancel() { call_->TryCancel(); }

  // Once nothing more is sent or received. Throws unless all that was offered has been answered.
  void finish() {
    const grpc::Status status = stream_->Finish();
    if (!status.ok()) throw connection_.errorOf(status);
    expect(std::ranges::none_of(awaited_, [](const auto& awaited) { return awaited.load(); }),
           "too few answers");
  }

 private:
  void expect(bool condition, const char* otherwise) const {
    if (!condition) throw connection_.errorOf({grpc::INTERNAL, fmt::format("it sent {}", otherwise)});
  }

  bool readMessage() {
    ended_ = ended_ || !stream_->Read(&message_);
    return !ended_;
  }

  // From the message just read and those that continue it.
  std::optional<BatchOutcome> readOutcome() {
    if (const auto& status = message_.status(); status.code() != grpc::OK) {
      return connection_.errorOf({static_cast<grpc::StatusCode>(status.code()), status.message()});
    }
    Rendered rendered{message_.result()};
    if (message_.has_rows()) {
      const uint32_t width = rendered.reply.width();
      const uint32_t height = rendered.reply.height();
      expect(std::max(width, height) <= kMostFrameSide, "a frame past the limit");
      rendered.frame = Frame::allocate(width, height);
    }
    size_t filled = 0;
    while (true) {
      if (message_.has_png()) rendered.reply.mutable_png()->append(message_.png());
      const std::string& rows = message_.rows().rgba();
      expect(rows.size() <= rendered.frame.pixels.size() - filled, "too many rows");
      rows.copy(reinterpret_cast<char*>(rendered.frame.pixels.data()) + filled, rows.size());
      filled += rows.size();
      if (!message_.more()) break;
      if (!readMessage()) return std::nullopt;
    }
    expect(filled == rendered.frame.pixels.size(), "too few rows");
    return rendered;
  }

  Connection& connection_;
  std::unique_ptr<grpc::ClientContext> call_;
  std::unique_ptr<grpc::ClientReaderWriter<v1::BatchRequest, v1::BatchReply>> stream_;
  std::vector<std::atomic<bool>> awaited_;
  std::mutex sending_;
  std::mutex receiving_;
  v1::BatchReply message_;
  bool ended_ = false;
};

Rendered renderOnce(Connection& connection, const v1::BatchRequest& message) {
  BatchCall call(connection, 1);
  call.send(message);
  call.endSending();
  std::optional<Answer> answer = call.receive();
  call.finish();
  // finish() has thrown if there is no answer.
  BatchOutcome& outcome = answer.value().outcome;  // NOLINT(bugprone-unchecked-optional-access)
  if (const auto* error = std::get_if<Error>(&outcome)) throw Error(*error);
  return std::get<Rendered>(std::move(outcome));
}

}  // namespace

Rendered renderRemotely(Connection& connection, v1::RenderRequest request) {
  v1::BatchRequest message = sendableRequest(0, std::move(request));
  return offeringAssets(*message.mutable_request(), [&] { return renderOnce(connection, message); });
}

void renderBatchRemotely(Connection& connection, const FrameBatch& batch) {
  if (batch.count == 0) return;
  BatchCall call(connection, batch.count);
  const size_t pairs = std::min<size_t>(batch.count, threadCount());
  std::atomic<size_t> nextIndex = 0;
  std::atomic<size_t> senders = pairs;
  OpenOffers offers;

  const auto sendAll = [&] {
    for (size_t index = nextIndex++; index < batch.count; index = nextIndex++) {
      v1::BatchRequest request;
      try {
        request = sendableRequest(index, batch.request(index));
      } catch (const Error& error) {
        batch.done(index, error);
        continue;
      }
      if (!call.send(*offers.open(std::move(request)))) return;
    }
    if (--senders == 0) offers.endOpening();
  };
  // A receiver must not do this: the server stops reading while its replies wait.
  const auto resendAll = [&] {
    while (const OpenOffers::Request request = offers.nextToResend()) call.send(*request);
    call.endSending();
  };
  const auto receiveAll = [&] {
    while (std::optional<Answer> answer = call.receive()) {
      if (offers.settle(answer->index, std::get_if<Error>(&answer->outcome))) {
        batch.done(answer->index, std::move(answer->outcome));
      }
    }
    offers.abandon();
  };

  // These threads block on the network, so they are not the pool's own. Their parallel loops share one.
  Workers workers(threadCount());
  std::once_flag failed;
  std::exception_ptr firstFailure;
  const auto guarded = [&](const std::function<void()>& work) {
    try {
      workers.run(work);
    } catch (...) {
      std::call_once(failed, [&] { firstFailure = std::current_exception(); });
      call.cancel();
      offers.abandon();
    }
  };
  std::vector<std::jthread> threads;
  for (size_t i = 0; i < pairs; ++i) {
    threads.emplace_back(guarded, sendAll);
    threads.emplace_back(guarded, receiveAll);
  }
  threads.emplace_back(guarded, resendAll);
  threads.clear();
  if (firstFailure) std::rethrow_exception(firstFailure);
  call.finish();
  if (!offers.allSettled()) throw connection.errorOf({grpc::INTERNAL, "it ended the stream too soon"});
}

}  // namespace karat
