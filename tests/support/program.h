// Runs the real karat program, as a user's script would.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>
#include <vector>

#include "tests/support/files.h"

namespace karat::test {

struct ProgramResult {
  int exitCode = -1;  // 128 + the signal, if one ended it
  std::string out;
  std::string err;
};

struct Launch {
  std::filesystem::path folder;  // the working directory; the default is the test's own
  // "NAME=value". The test's own KARAT_ variables never reach the program.
  std::vector<std::string> environment;
};

// Killed when it goes out of scope, unless it has ended.
class KaratProcess {
 public:
  explicit KaratProcess(std::vector<std::string> arguments, const Launch& launch = {});
  ~KaratProcess();
  KaratProcess(const KaratProcess&) = delete;
  KaratProcess& operator=(const KaratProcess&) = delete;

  // Waits for a line of standard output, and returns it without its break. Fails if the program ends first.
  std::string readLine();
  void signal(int number) const;
  // In bytes, by its name in /proc/PID/status: VmRSS is what it holds now, and VmHWM the most that it has
  // held.
  size_t memory(const std::string& measure) const;
  ProgramResult wait();

 private:
  ScratchFolder scratch_;
  pid_t id_ = 0;
  int output_ = -1;
};

inline ProgramResult runKarat(std::vector<std::string> arguments, const Launch& launch = {}) {
  return KaratProcess(std::move(arguments), launch).wait();
}

// `karat serve` on a free loopback port. By default it has only the CPU lane, and so starts at once.
class TestServer {
 public:
  explicit TestServer(std::vector<std::string> arguments = {"--lane", "cpu"}, const Launch& launch = {});

  const std::string& address() const { return address_; }
  KaratProcess& process() { return process_; }

 private:
  KaratProcess process_;
  std::string address_;
};

}  // namespace karat::test
