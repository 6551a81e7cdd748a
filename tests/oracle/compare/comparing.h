// Short ways to call compareImages from tests.
#pragma once

#include <gmock/gmock.h>
#include <google/protobuf/text_format.h>

#include "oracle/compare/compare.h"
#include "tests/kernel/image/fixtures.h"

namespace karat::test {

// From Protobuf's text format, as in "metric: YIQ max_pixels: 3".
inline v1::CompareOptions optionsFrom(const std::string& text) {
  v1::CompareOptions options;
  EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(text, &options)) << text;
  return options;
}

inline ImageSource sourceOf(const Frame& frame) { return ImageSource::frame(frame.view()); }
inline ImageSource sourceOf(const std::string& file) { return ImageSource::bytes(file, "the file"); }

v1::CompareReport compared(const auto& expected, const auto& actual, const std::string& options = "") {
  return compareImages(sourceOf(expected), sourceOf(actual), optionsFrom(options)).report;
}

MATCHER(Passes, "") {
  *result_listener << summarise(arg);
  return arg.pass() && arg.reasons().empty();
}

MATCHER_P(FailsSaying, words, "") {
  *result_listener << summarise(arg);
  return !arg.pass() && summarise(arg).find(words) != std::string::npos;
}

}  // namespace karat::test
