#include "kernel/base/file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>
#include <utility>

#include "kernel/base/error.h"
#include "kernel/base/unfinished_files.h"

namespace karat {
namespace {

[[noreturn]] void failWithErrno(ErrorCode code, const std::filesystem::path& path, const char* verb) {
  const std::string reason = std::generic_category().message(errno);
  fail(code, "{}: cannot {}: {}", path.string(), verb, reason);
}

}  // namespace

std::string readFile(const std::filesystem::path& path, size_t mostBytes) {
  const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "rbe"), std::fclose);
  struct stat status {};
  if (!file || fstat(fileno(file.get()), &status) != 0) failWithErrno(ErrorCode::BadInput, path, "read");

  std::string bytes;
  auto known = static_cast<size_t>(status.st_size);
  // Asking for more than is known to be there finds the end, or that a pipe holds more. It also leaves the
  // spare capacity that a vector parser wants.
  for (size_t wanted = known + 128; known <= mostBytes; wanted = std::min(2 * known + 4096, mostBytes + 1)) {
    const size_t had = bytes.size();
    bytes.resize(wanted);
    known = had + std::fread(bytes.data() + had, 1, wanted - had, file.get());
    if (std::ferror(file.get())) failWithErrno(ErrorCode::BadInput, path, "read");
    if (known < wanted && known <= mostBytes) {
      bytes.resize(known);
      return bytes;
    }
  }
  fail(ErrorCode::OverLimit, "{}: the file is over the limit of {} bytes", path.string(), mostBytes);
}

OutputFile::OutputFile(std::filesystem::path path) : path_(std::move(path)) {
  struct stat status {};
  if (stat(path_.c_str(), &status) == 0 && !S_ISREG(status.st_mode)) {
    descriptor_ = open(path_.c_str(), O_WRONLY | O_CLOEXEC);
  } else {
    // Containers that share a volume often share a process id too, so the name is random.
    uint64_t name = 0;
    if (getentropy(&name, sizeof name) != 0) failWithErrno(ErrorCode::Fault, path_, "write");
    temporary_ = path_.parent_path() / fmt::format(".karat-{:016x}.tmp", name);
    noteUnfinishedFile(temporary_.c_str());
    descriptor_ = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor_ < 0) forgetUnfinishedFile(temporary_.c_str());
  }
  if (descriptor_ < 0) failWithErrno(ErrorCode::Fault, path_, "write");
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) close(descriptor_);
  if (temporary_.empty()) return;
  unlink(temporary_.c_str());
  forgetUnfinishedFile(temporary_.c_str());
}

void OutputFile::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) failWithErrno(ErrorCode::Fault, path_, "write");
    if (written > 0) bytes.remove_prefix(static_cast<size_t>(written));
  }
}

void OutputFile::overwrite(uint64_t offset, std::string_view bytes) {
  if (lseek(descriptor_, static_cast<off_t>(offset), SEEK_SET) < 0)
    failWithErrno(ErrorCode::Fault, path_, "go back in");
  write(bytes);
  lseek(descriptor_, 0, SEEK_END);
}

void OutputFile::commit() {
  if (close(std::exchange(descriptor_, -1)) != 0 ||
      (!temporary_.empty() && rename(temporary_.c_str(), path_.c_str()) != 0)) {
    failWithErrno(ErrorCode::Fault, path_, "write");
  }
  if (!temporary_.empty()) forgetUnfinishedFile(temporary_.c_str());
  temporary_.clear();
}

void writeFile(const std::filesystem::path& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

}  // namespace karat
