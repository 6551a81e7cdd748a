// The one exception type that crosses Karat's modules.
#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string>
#include <utility>

namespace karat {

enum class ErrorCode {
  BadInput,          // the caller's data or usage is wrong
  OverLimit,         // well-formed, but past a stated limit; trying again cannot help
  Overloaded,        // the server has no room for it now; trying again later can help
  LaneUnavailable,   // the lane that was asked for could not draw
  MissingAsset,      // the server does not hold an asset that was sent as a hash
  Cancelled,         // the caller gave up
  DeadlineExceeded,  // the caller's time ran out
  Fault,             // the machine failed: files, network, a missing module
};

// Its message is for users: it names the cause, and the file or field.
class Error : public std::runtime_error {
 public:
  Error(ErrorCode code, const std::string& message) : std::runtime_error(message), code_(code) {}

  ErrorCode code() const { return code_; }

  // The same error, saying where it arose: "scene.json: ...".
  Error within(std::string_view place) const { return {code_, fmt::format("{}: {}", place, what())}; }

 private:
  ErrorCode code_;
};

template <typename... Args>
[[noreturn]] void fail(ErrorCode code, fmt::format_string<Args...> format, Args&&... args) {
  throw Error(code, fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace karat
