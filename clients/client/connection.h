// What the remote client's calls share: the channel, the token, and how a status becomes an Error.
#pragma once

#include <memory>
#include <string>

#include "clients/client/client.h"
#include "karat/v1/service.grpc.pb.h"

namespace karat {

class Connection {
 public:
  explicit Connection(const RemoteOptions& options);

  v1::Karat::Stub& stub() { return *stub_; }

  std::unique_ptr<grpc::ClientContext> newCall() const;

  // A Fault names the server. Other errors are about the request, and read as they would in process.
  Error errorOf(const grpc::Status& status) const;

 private:
  std::string target_;
  std::string token_;
  std::unique_ptr<v1::Karat::Stub> stub_;
};

// Refuses what the server would, without sending it first.
void requireSendable(const google::protobuf::Message& request);

}  // namespace karat
