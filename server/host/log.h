// The server's log: one JSON object a line, on standard error.
#pragma once

#include <atomic>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "server/face/request_record.h"

namespace karat {

enum class LogLevel { Info, Warning, Error, Off };

// By its name, in any letter case.
LogLevel parseLogLevel(const std::string& text);

// Any number of threads may call at once. A reader that stops reading costs lines, and never stalls a
// request.
class Log {
 public:
  // `secrets` are blanked out wherever callers' text is quoted.
  Log(LogLevel least, std::vector<std::string> secrets) : least_(least), secrets_(std::move(secrets)) {}

  void event(LogLevel level, std::string_view message);
  void request(const RequestRecord& record);

  uint64_t droppedLines() const { return dropped_; }

 private:
  std::string quoted(std::string text) const;
  void write(const std::string& line);

  const LogLevel least_;
  const std::vector<std::string> secrets_;
  std::mutex mutex_;
  bool stalled_ = false;
  std::atomic<uint64_t> dropped_ = 0;
};

}  // namespace karat
