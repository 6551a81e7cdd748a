// --tests, which lets `review` and `approve` take the frames that a test suite's failed assertions left.
#pragma once

#include <filesystem>

#include "clients/cli/arguments.h"

namespace karat::cli {

class TestsOption {
 public:
  void declare(Arguments& arguments, const Option& out);

  // Without --tests, returns `out`. With it, checks those frames, and returns the folder that holds the
  // result.
  std::filesystem::path outputFolder(const std::filesystem::path& out,
                                     const std::filesystem::path& goldens) const;

 private:
  std::filesystem::path tests_;
};

}  // namespace karat::cli
