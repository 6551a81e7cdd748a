#include "clients/cli/progress.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>

namespace karat::cli {

Progress::Progress(uint32_t total, bool quiet)
    : total_(total), quiet_(quiet), onTerminal_(isatty(STDERR_FILENO) != 0) {}

Progress::~Progress() {
  if (onTerminal_ && done_ > 0) std::fputs("\r\x1b[K", stderr);
}

void Progress::step() {
  const auto tenths = [&] { return uint64_t{10} * done_ / total_; };
  const uint64_t before = tenths();
  ++done_;
  const Clock::time_point now = Clock::now();
  if (onTerminal_ ? now - shown_ < std::chrono::milliseconds(100)
                  : quiet_ || total_ == 1 || tenths() == before)
    return;
  shown_ = now;
  const double left = std::chrono::duration<double>(now - start_).count() * (total_ - done_) / done_;
  std::string line = fmt::format("frame {} of {} ({}%)", done_, total_, uint64_t{100} * done_ / total_);
  if (left >= 1) line += fmt::format(", {:.0f} s left", left);
  std::fputs((onTerminal_ ? fmt::format("\r{}\x1b[K", line) : fmt::format("{}\n", line)).c_str(), stderr);
}

}  // namespace karat::cli
