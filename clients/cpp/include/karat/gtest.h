// EXPECT_THAT(frame, karat::MatchesGolden("name")), which compares with goldens/name.png.
#pragma once

#include <gmock/gmock.h>

#include <ostream>
#include <string>
#include <utility>

#include "karat.h"

namespace karat::api {

inline void PrintTo(const Frame& frame, std::ostream* out) {
  *out << "a frame of " << frame.width << "x" << frame.height;
}

class GoldenMatcher {
 public:
  using is_gtest_matcher = void;

  GoldenMatcher(std::string name, GoldenOptions options)
      : name_(std::move(name)), options_(std::move(options)) {}

  // GoogleTest asks for an explanation only once an assertion has failed. So a frame that is meant to differ,
  // under Not(), is never left for approval.
  bool MatchAndExplain(const Frame& frame, std::ostream* explanation) const {
    const GoldenMatch match = match_golden(frame, name_, options_);
    if (match == GoldenMatch::Same) return true;
    if (explanation) {
      *explanation << report_mismatch(frame, name_, options_);
    } else if (match == GoldenMatch::Missing) {
      // Under Not(), a misspelt name would otherwise pass.
      ADD_FAILURE() << "There is no golden named " << ::testing::PrintToString(name_);
    }
    return false;
  }

  void DescribeTo(std::ostream* out) const {
    *out << "matches the golden " << ::testing::PrintToString(name_);
  }
  void DescribeNegationTo(std::ostream* out) const {
    *out << "differs from the golden " << ::testing::PrintToString(name_);
  }

 private:
  std::string name_;
  GoldenOptions options_;
};

inline ::testing::Matcher<const Frame&> MatchesGolden(std::string name, GoldenOptions options = {}) {
  return GoldenMatcher(std::move(name), std::move(options));
}

}  // namespace karat::api
