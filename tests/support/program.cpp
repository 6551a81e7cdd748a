#include "tests/support/program.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <utility>

#include "kernel/base/error.h"
#include "kernel/base/file.h"

namespace karat::test {
namespace {

std::vector<char*> pointersTo(std::vector<std::string>& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  for (size_t i = 0; i < texts.size(); ++i) pointers[i] = texts[i].data();
  return pointers;
}

std::vector<std::string> serveArguments(std::vector<std::string> more) {
  more.insert(more.begin(), {"serve", "--listen", "127.0.0.1:0"});
  return more;
}

}  // namespace

KaratProcess::KaratProcess(std::vector<std::string> arguments, const Launch& launch) {
  arguments.emplace(arguments.begin(), KARAT_PROGRAM);
  // Of two equal names, the first counts.
  std::vector<std::string> environment = launch.environment;
  for (char** variable = environ; *variable; ++variable) {
    if (!std::string_view(*variable).starts_with("KARAT_")) environment.emplace_back(*variable);
  }

  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) fail(ErrorCode::Fault, "cannot make a pipe");
  output_ = ends[0];
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, (scratch_ / "err").c_str(), O_WRONLY | O_CREAT,
                                   0600);
  if (!launch.folder.empty()) posix_spawn_file_actions_addchdir_np(&actions, launch.folder.c_str());
  const int error = posix_spawn(&id_, KARAT_PROGRAM, &actions, nullptr, pointersTo(arguments).data(),
                                pointersTo(environment).data());
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  if (error != 0) fail(ErrorCode::Fault, "cannot start {}", KARAT_PROGRAM);
}

KaratProcess::~KaratProcess() {
  if (id_ != 0) {
    signal(SIGKILL);
    waitpid(id_, nullptr, 0);
  }
  close(output_);
}

std::string KaratProcess::readLine() {
  std::string line;
  for (char next = 0; read(output_, &next, 1) == 1; line += next) {
    if (next == '\n') return line;
  }
  fail(ErrorCode::Fault, "karat ended without a line of output: {}", wait().err);
}

void KaratProcess::signal(int number) const {
  if (id_ != 0) kill(id_, number);
}

size_t KaratProcess::memory(const std::string& measure) const {
  const std::string status = readFile(fmt::format("/proc/{}/status", id_));
  const size_t line = status.find(measure + ':');
  if (line == std::string::npos) fail(ErrorCode::Fault, "karat has ended");
  return std::stoull(status.substr(line + measure.size() + 1)) << 10;
}

ProgramResult KaratProcess::wait() {
  ProgramResult result;
  std::array<char, 4096> block{};
  for (ssize_t got = 0; (got = read(output_, block.data(), block.size())) > 0;)
    result.out.append(block.data(), got);
  int status = 0;
  waitpid(std::exchange(id_, 0), &status, 0);
  result.exitCode = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  result.err = readFile(scratch_ / "err");
  return result;
}

TestServer::TestServer(std::vector<std::string> arguments, const Launch& launch)
    : process_(serveArguments(std::move(arguments)), launch) {
  const std::string line = process_.readLine();
  address_ = line.substr(line.rfind(' ') + 1);
}

}  // namespace karat::test
