// --frames, --fps and --plays, and the files that a range of frames goes to.
#pragma once

#include <filesystem>
#include <string>

#include "clients/cli/arguments.h"
#include "karat/v1/service.pb.h"

namespace karat::cli {

class FrameRange {
 public:
  void declare(Arguments& arguments);

  // Whether --frames was given. Refuses the other two without it.
  bool given() const;
  // With all but its RenderRequest filled in, and checked.
  v1::FramesRequest request(v1::FramesRequest::Format format = v1::FramesRequest::PICTURES) const;

 private:
  v1::FramesRequest request_;
};

// The name of each frame's file: "%04d", "%d" or "####" in OUT's name stands for the number. Without one,
// four digits go before the extension.
class NumberedFiles {
 public:
  explicit NumberedFiles(const std::filesystem::path& output);

  bool hasPlaceholder() const { return hasPlaceholder_; }
  std::filesystem::path operator[](uint32_t number) const;

 private:
  std::filesystem::path folder_;
  std::string before_;
  std::string after_;
  size_t digits_ = 0;
  bool hasPlaceholder_ = false;
};

}  // namespace karat::cli
