// What the remote client's calls share: the channel, the credentials, and how a status becomes an Error.
#pragma once

#include <atomic>
#include <chrono>
#include <memory>
#include <optional>
#include <string>

#include "clients/client/client.h"
#include "karat/v1/service.grpc.pb.h"

namespace karat {

class Connection {
 public:
  explicit Connection(const RemoteOptions& options);

  v1::Karat::Stub& stub() { return *stub_; }
  const RemoteOptions& options() const { return options_; }

  std::unique_ptr<grpc::ClientContext> newCall() const;

  // Whether some server is connected and healthy, or becomes so within `wait`.
  bool isReady(std::chrono::milliseconds wait = {});

  // Until a server has answered, the target is more likely wrong than down, so patience is short.
  void noteAnswer() { answered_ = true; }
  std::chrono::milliseconds patience() const;

  // Asks the server for its limit, if the request is large. gRPC would cut one that is far over it off, with
  // a status that invites a retry.
  std::optional<Error> refusalForSize(size_t bytes);

  // A Fault names the server. Other errors are about the request, and read as they would in process.
  Error errorOf(const grpc::Status& status) const;

 private:
  RemoteOptions options_;
  std::atomic<bool> answered_ = false;
  std::shared_ptr<grpc::Channel> channel_;
  std::unique_ptr<v1::Karat::Stub> stub_;
};

// How often one frame may be lost with its stream before that is its outcome. It is low, because a scene that
// crashes servers takes one down each time.
inline constexpr int kMostLosses = 5;

// Whether a stream that ended so may do better on another server, or later.
bool isWorthAnotherStream(grpc::StatusCode code);

// Refuses what the server would, without sending it first. Returns its size.
size_t requireSendable(const google::protobuf::Message& request);

}  // namespace karat
