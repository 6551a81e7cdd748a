// SIGINT and SIGTERM, for commands that serve until they are told to stop.
#pragma once

#include <csignal>

namespace karat::cli {

// Threads inherit the blocking of the signals, so make this before any are started.
class StopSignals {
 public:
  StopSignals() {
    sigemptyset(&signals_);
    sigaddset(&signals_, SIGINT);
    sigaddset(&signals_, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &signals_, nullptr);
    // A client that hangs up, or a reader of the log that ends, is no reason to stop.
    std::signal(SIGPIPE, SIG_IGN);
  }

  // Once this has returned, a second signal ends the process at once.
  void wait() const {
    int received = 0;
    sigwait(&signals_, &received);
    pthread_sigmask(SIG_UNBLOCK, &signals_, nullptr);
  }

 private:
  sigset_t signals_{};
};

}  // namespace karat::cli
