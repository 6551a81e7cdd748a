// Sees every call of a server begin and end, whatever its method: gives it a request id, and records it.
// Health checks, the server's own among them, are left out.
#pragma once

#include <grpcpp/server_context.h>

#include <atomic>
#include <memory>
#include <string_view>

#include "server/face/request_record.h"

namespace grpc {
class ServerBuilder;
}

namespace karat {

// Both take a path such as "/karat.v1.Karat/Render".
bool isHealthCall(std::string_view path);
// "Render", or "other" for what is not a method of Karat's.
std::string methodLabel(std::string_view path);

void setStatus(RequestRecord& record, const grpc::Status& status);

// Returns the number of calls under way, which is kept up to date.
std::shared_ptr<const std::atomic<int>> watchCalls(grpc::ServerBuilder& builder, RequestObserver observer);

// Adds work to the call's record.
void recordWork(const grpc::ServerContextBase& call, const RequestTrace& trace);

// Gives one request of a stream a record of its own.
void recordStreamRequest(const grpc::ServerContextBase& call, uint64_t id, const grpc::Status& status,
                         const RequestTrace& trace);

}  // namespace karat
