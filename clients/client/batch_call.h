// One RenderBatch call: sends requests, and puts chunked pictures together again.
#pragma once

#include <chrono>
#include <memory>
#include <optional>

#include "clients/client/connection.h"

namespace karat {

struct BatchAnswer {
  uint64_t id = 0;
  BatchOutcome outcome;
  grpc::StatusCode code = grpc::OK;
  std::chrono::milliseconds retryAfter{0};
  uint32_t pixelRevision = 0;
};

// Throws a Fault that says what the server sent.
void expectOfServer(const Connection& connection, bool condition, const char* otherwise);

// From the first message of a success, and those that continue it. Nothing if the call ends among them.
std::optional<Rendered> joinReplies(const Connection& connection,
                                    grpc::internal::ReaderInterface<v1::BatchReply>& stream,
                                    v1::BatchReply& message, std::vector<FilePiece>* pieces = nullptr);

// One thread may send while another receives.
class BatchCall {
 public:
  explicit BatchCall(Connection& connection);

  // False if the call is over.
  bool send(const v1::BatchRequest& request, bool last);
  // Unless the last request said that it was.
  void endSending() { stream_->WritesDone(); }

  // Nothing if the call is over.
  std::optional<BatchAnswer> receive();

  // From any thread.
  void cancel() { call_->TryCancel(); }

  // Once nothing more is sent or received.
  grpc::Status finish() { return stream_->Finish(); }

  void expect(bool condition, const char* otherwise) const {
    expectOfServer(connection_, condition, otherwise);
  }

 private:
  std::optional<BatchOutcome> readOutcome();

  Connection& connection_;
  std::unique_ptr<grpc::ClientContext> call_;
  std::unique_ptr<grpc::ClientReaderWriter<v1::BatchRequest, v1::BatchReply>> stream_;
  v1::BatchReply message_;
};

}  // namespace karat
