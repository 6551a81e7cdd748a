#include "server/grpc/status.h"

#include <grpc/support/log.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <new>

#include "kernel/base/printable.h"

namespace karat {
namespace {

struct CodePair {
  ErrorCode error;
  grpc::StatusCode status;
};

constexpr std::array<CodePair, 8> kCodePairs{{
    {ErrorCode::BadInput, grpc::INVALID_ARGUMENT},
    {ErrorCode::OverLimit, grpc::OUT_OF_RANGE},
    {ErrorCode::Overloaded, grpc::RESOURCE_EXHAUSTED},
    {ErrorCode::LaneUnavailable, grpc::FAILED_PRECONDITION},
    {ErrorCode::MissingAsset, grpc::NOT_FOUND},
    {ErrorCode::Cancelled, grpc::CANCELLED},
    {ErrorCode::DeadlineExceeded, grpc::DEADLINE_EXCEEDED},
    {ErrorCode::Fault, grpc::INTERNAL},
}};

// Messages quote users' text. Clients drop a status over 8 KiB, and escaping makes a byte up to four.
std::string statusMessage(std::string_view text) {
  constexpr size_t kMostBytes = 1500;
  return printable(text.substr(0, kMostBytes)) + (text.size() > kMostBytes ? "..." : "");
}

}  // namespace

grpc::Status statusOfAttempt(const std::function<void()>& work) {
  try {
    work();
    return grpc::Status::OK;
  } catch (const Error& error) {
    return {std::ranges::find(kCodePairs, error.code(), &CodePair::error)->status,
            statusMessage(error.what())};
  } catch (const std::bad_alloc&) {
    return {grpc::RESOURCE_EXHAUSTED, "the server is out of memory"};
  } catch (const std::exception& error) {
    return {grpc::INTERNAL, statusMessage(error.what())};
  }
}

grpc::Status statusOf(const std::exception_ptr& failure) {
  return failure ? statusOfAttempt([&] { std::rethrow_exception(failure); }) : grpc::Status::OK;
}

ErrorCode errorCodeOf(grpc::StatusCode code) {
  const auto* pair = std::ranges::find(kCodePairs, code, &CodePair::status);
  return pair == kCodePairs.end() ? ErrorCode::Fault : pair->error;
}

void quietenGrpcLog() {
  if (!std::getenv("GRPC_VERBOSITY")) gpr_set_log_function([](gpr_log_func_args* /*line*/) {});
}

}  // namespace karat
