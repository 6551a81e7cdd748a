// Judges a frame by its golden, for any test framework. gtest.h wraps this for GoogleTest.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "error.h"
#include "frame.h"

namespace karat::api {

// As karat.v1.CompareOptions. The default is exact.
struct Tolerance {
  enum class Metric { Exact, Yiq, Flip, Ssim };

  Metric metric = Metric::Exact;
  std::optional<double> threshold{};
  bool ignore_aa = false;
  double max_levels = 0;
  std::optional<uint32_t> max_pixels{};
  std::optional<double> max_percent{};
  std::optional<uint32_t> max_window_pixels{};
};

struct GoldenOptions {
  Tolerance tolerance{};
  std::filesystem::path goldens{};  // default: KARAT_GOLDENS, or else goldens
  std::filesystem::path out{};      // default: KARAT_TESTS_OUT, or else karat-out/tests
};

enum class GoldenMatch { Same, Different, Missing };

// A match also removes what an earlier failure of this name left. A damaged golden is an Error.
GoldenMatch match_golden(const Frame& frame, const std::string& name, const GoldenOptions& options = {});

// For a frame that did not match: leaves its pictures in `out`, and says what differs and how to approve it.
std::string report_mismatch(const Frame& frame, const std::string& name, const GoldenOptions& options = {});

}  // namespace karat::api
