#include "tests/support/files.h"

#include <cstdlib>
#include <string>

#include "kernel/base/error.h"

namespace karat::test {

std::filesystem::path dataFolder() {
  const char* folder = std::getenv("KARAT_TEST_DATA");
  return folder ? folder : "";
}

ScratchFolder::ScratchFolder() {
  std::string pattern = std::filesystem::temp_directory_path() / "karat-test-XXXXXX";
  if (!mkdtemp(pattern.data())) fail(ErrorCode::Fault, "cannot make {}", pattern);
  path_ = pattern;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace karat::test
