#include "server/host/log.h"

#include <fmt/chrono.h>
#include <poll.h>
#include <strings.h>
#include <unistd.h>

#include <array>

#include "kernel/base/error.h"
#include "kernel/base/printable.h"
#include "kernel/message/write.h"

namespace karat {
namespace {

constexpr std::array kLevelNames{"info", "warning", "error", "off"};

// Even when escaped, this leaves a line within PIPE_BUF, which a pipe takes whole or not at all.
constexpr size_t kMostQuotedBytes = 500;
constexpr int kReaderPatienceMs = 200;

// The object is left open.
std::string startLogLine(LogLevel level, std::string_view message) {
  const auto now = std::chrono::system_clock::now();
  return fmt::format(R"({{"time":"{:%FT%T}.{:03}Z","level":"{}","message":{})",
                     fmt::gmtime(std::chrono::system_clock::to_time_t(now)),
                     now.time_since_epoch() / std::chrono::milliseconds(1) % 1000,
                     kLevelNames[static_cast<size_t>(level)], jsonString(message));
}

}  // namespace

LogLevel parseLogLevel(const std::string& text) {
  for (size_t level = 0; level < kLevelNames.size(); ++level) {
    if (strcasecmp(text.c_str(), kLevelNames[level]) == 0) return static_cast<LogLevel>(level);
  }
  fail(ErrorCode::BadInput, "\"{}\" is not one of {}", text, fmt::join(kLevelNames, ", "));
}

void Log::event(LogLevel level, std::string_view message) {
  if (level >= least_) write(startLogLine(level, message) + "}\n");
}

void Log::request(const RequestRecord& record) {
  using enum RequestRecord::Outcome;
  const LogLevel level = record.outcome == Success ? LogLevel::Info
                         : record.outcome == Fault ? LogLevel::Error
                                                   : LogLevel::Warning;
  if (level < least_) return;
  std::string line = startLogLine(level, "request");
  const auto out = std::back_inserter(line);
  fmt::format_to(out, R"(,"id":{},"method":"{}","status":"{}","ms":{:.3f})", quoted(record.id), record.method,
                 record.status, record.seconds * 1000);
  const RequestTrace& trace = record.trace;
  for (size_t stage = 0; stage < kStageNames.size(); ++stage) {
    if (trace.seconds[stage] > 0)
      fmt::format_to(out, R"(,"{}Ms":{:.3f})", kStageNames[stage], trace.seconds[stage] * 1000);
  }
  if (trace.lane) {
    fmt::format_to(out, R"(,"lane":"{}","laneReason":"{}")", v1::Lane_Name(*trace.lane),
                   v1::LaneReason_Name(trace.laneReason));
  }
  if (trace.peakBytes > 0) fmt::format_to(out, R"(,"peakBytes":{})", trace.peakBytes);
  if (!record.peer.empty()) fmt::format_to(out, R"(,"peer":{})", jsonString(record.peer));
  if (!record.error.empty()) fmt::format_to(out, R"(,"error":{})", quoted(record.error));
  write(line += "}\n");
}

std::string Log::quoted(std::string text) const {
  for (const std::string& secret : secrets_) {
    for (size_t at = 0; (at = text.find(secret, at)) != std::string::npos; at += secret.size())
      text.replace(at, secret.size(), secret.size(), '*');
  }
  return jsonString(printable(text.substr(0, kMostQuotedBytes)));
}

void Log::write(const std::string& line) {
  const std::lock_guard lock(mutex_);
  pollfd output{STDERR_FILENO, POLLOUT};
  stalled_ = poll(&output, 1, stalled_ ? 0 : kReaderPatienceMs) != 1;
  if (stalled_ || ::write(STDERR_FILENO, line.data(), line.size()) < 0) ++dropped_;
}

}  // namespace karat
