// A case's expectations -> the scans that they need, and what those scans fail.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "karat/v1/matrix.pb.h"
#include "kernel/draw/frame.h"

namespace karat {

// Also refuses one that could never fail. Errors begin with `path`.
void validateExpectation(const v1::Expectation& expectation, const std::string& path);

// A frame, and the size in which positions on it are given: the scene's, or for a picture its own.
struct FrameGeometry {
  uint32_t width = 0;
  uint32_t height = 0;
  uint32_t sceneWidth = 0;
  uint32_t sceneHeight = 0;
};

// Whether `area` scanned pixels are all one colour, be it the background or one that covers it.
bool isBlank(const v1::ScanReport& report, uint64_t area);

// The pixels that a rectangle in scene units touches, as far as they are in the frame.
v1::PixelBox touchedPixels(const v1::Rect& rect, const FrameGeometry& geometry);

class Expectations {
 public:
  using Failures = std::vector<std::string>;

  // With `refuseBlank`, a blank frame fails unless one is expected.
  Expectations(const v1::Case& rules, const FrameGeometry& geometry, bool refuseBlank);

  // Conditions that need the same scan share it.
  size_t scanCount() const { return scans_.size(); }
  const v1::ScanOptions& scanOptions(size_t scan) const { return scans_[scan].options; }
  Failures judge(size_t scan, const v1::ScanReport& report) const;

  // Makes every scan here.
  Failures judge(const FrameView& frame, std::optional<uint32_t> sceneBackground) const;

 private:
  // Returns why it fails, or nothing.
  using Condition = std::function<std::string(const v1::ScanReport&)>;
  struct Scan {
    v1::ScanOptions options;
    std::vector<Condition> conditions;
  };

  void add(const v1::Expectation& expectation, const FrameGeometry& geometry);
  void require(const v1::ScanOptions& options, Condition condition);

  std::vector<Scan> scans_;
};

}  // namespace karat
