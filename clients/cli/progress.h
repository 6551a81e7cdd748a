// How far a range of frames has got, on standard error.
#pragma once

#include <chrono>
#include <cstdint>

namespace karat::cli {

// A terminal gets one line that is rewritten, and a log gets a line at each tenth.
class Progress {
 public:
  // A `quiet` one writes only to a terminal.
  Progress(uint32_t total, bool quiet);
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  void step();

 private:
  using Clock = std::chrono::steady_clock;

  uint32_t total_;
  uint32_t done_ = 0;
  bool quiet_;
  bool onTerminal_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point shown_;
};

}  // namespace karat::cli
