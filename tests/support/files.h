// Where tests find their inputs and put their outputs.
#pragma once

#include <gtest/gtest.h>

#include <filesystem>

namespace karat::test {

// The folder of public sample data that KARAT_TEST_DATA names, or an empty path.
std::filesystem::path dataFolder();

#define KARAT_SKIP_WITHOUT_DATA() \
  if (::karat::test::dataFolder().empty()) GTEST_SKIP() << "KARAT_TEST_DATA is not set"

// A new folder, removed with all that it holds.
class ScratchFolder {
 public:
  ScratchFolder();
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

}  // namespace karat::test
