#include "oracle/golden/folder_lock.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "kernel/base/error.h"
#include "oracle/golden/paths.h"

namespace karat {

FolderLock::FolderLock(const std::filesystem::path& folder, WhenTaken whenTaken) {
  makeFolder(folder);
  descriptor_ = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor_ >= 0 &&
      TEMP_FAILURE_RETRY(flock(descriptor_, whenTaken == WhenTaken::Wait ? LOCK_EX : LOCK_EX | LOCK_NB)) ==
          0) {
    return;
  }
  const int reason = errno;
  if (descriptor_ >= 0) close(descriptor_);
  if (reason == EWOULDBLOCK) {
    fail(ErrorCode::Fault, "{}: another run is writing there; give each its own --out", folder.string());
  }
  fail(ErrorCode::Fault, "{}: cannot lock the folder: {}", folder.string(),
       std::generic_category().message(reason));
}

FolderLock::~FolderLock() { close(descriptor_); }

}  // namespace karat
