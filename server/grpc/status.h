// Errors as gRPC statuses, and back.
#pragma once

#include <grpcpp/support/status.h>

#include <exception>
#include <functional>

#include "kernel/base/error.h"

namespace karat {

// OK, or the status for whatever `work` throws.
grpc::Status statusOfAttempt(const std::function<void()>& work);

// OK for null.
grpc::Status statusOf(const std::exception_ptr& failure);

// A code that no Error maps to, such as UNAVAILABLE, is a Fault.
ErrorCode errorCodeOf(grpc::StatusCode code);

// gRPC logs what it also reports as a status. This keeps those lines out of standard error, unless
// GRPC_VERBOSITY asks for them.
void quietenGrpcLog();

}  // namespace karat
