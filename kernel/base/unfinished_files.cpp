#include "kernel/base/unfinished_files.h"

#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>

namespace karat {
namespace {

// One for each thread that a command may have. A signal's handler can take no lock.
std::array<std::atomic<const char*>, 1024> unfinishedPaths;
std::atomic<bool> endingOnSignal = false;

void replaceUnfinished(const char* before, const char* after) {
  for (std::atomic<const char*>& slot : unfinishedPaths) {
    if (const char* held = before; slot.compare_exchange_strong(held, after)) break;
  }
  // The handler, on another thread, may be reading this path, or may have passed its slot.
  while (endingOnSignal) pause();
}

void removeUnfinishedAndEnd(int signal) {
  endingOnSignal = true;
  for (const std::atomic<const char*>& slot : unfinishedPaths) {
    if (const char* path = slot) unlink(path);
  }
  std::signal(signal, SIG_DFL);
  sigset_t only{};
  sigaddset(&only, signal);
  pthread_sigmask(SIG_UNBLOCK, &only, nullptr);
  std::raise(signal);
  // The first process of a container is not ended by its own signal.
  _exit(128 + signal);
}

}  // namespace

void noteUnfinishedFile(const char* path) { replaceUnfinished(nullptr, path); }

void forgetUnfinishedFile(const char* path) { replaceUnfinished(path, nullptr); }

void removeUnfinishedFilesOnSignals() {
  for (const int signal : {SIGHUP, SIGINT, SIGPIPE, SIGTERM}) {
    if (std::signal(signal, removeUnfinishedAndEnd) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
}

}  // namespace karat
