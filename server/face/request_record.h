// What a face says of each request that it has answered. Logs and metrics are made of these.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "server/engine/trace.h"

namespace karat {

struct RequestRecord {
  enum class Outcome { Success, Refusal, Fault };

  std::string id;
  // These two label metrics, so they come from fixed sets and never from the caller.
  std::string method;
  std::string status;
  Outcome outcome = Outcome::Success;
  std::string error;
  std::string peer;
  double seconds = 0;
  RequestTrace trace;
};

// Called from many threads at once. It must not throw.
using RequestObserver = std::function<void(const RequestRecord&)>;

inline constexpr const char* kRequestIdHeader = "x-request-id";

// The caller's own if it is short and plain, and otherwise a new one.
std::string requestIdFrom(std::string_view offered);

}  // namespace karat
