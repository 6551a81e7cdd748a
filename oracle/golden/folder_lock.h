// Keeps other threads and processes out of a folder, without leaving a file in it.
#pragma once

#include <filesystem>

namespace karat {

class FolderLock {
 public:
  enum class WhenTaken { Wait, Fail };

  // Makes the folder if it is missing.
  FolderLock(const std::filesystem::path& folder, WhenTaken whenTaken);
  ~FolderLock();
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;

 private:
  int descriptor_ = -1;
};

}  // namespace karat
