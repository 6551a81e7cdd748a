// -o and --depth: what to ask for, so that a frame can be written in the format that OUT's extension names.
#pragma once

#include <filesystem>

#include "clients/cli/arguments.h"
#include "server/engine/engine.h"

namespace karat::cli {

class PictureFile {
 public:
  void declare(Arguments& arguments);

  const std::filesystem::path& path() const { return path_; }
  // In any letter case.
  bool endsIn(const char* extension) const;
  bool isStandardOutput() const { return path_ == "-"; }
  bool isAnsi() const { return isStandardOutput() || endsIn(".ans") || endsIn(".esc"); }

  // Refuses an unknown extension, and a depth that the format cannot hold.
  v1::RenderRequest request() const;
  // Takes the picture out of the answer to that request.
  std::string takeBytes(Rendered& rendered) const;

 private:
  std::filesystem::path path_;
  std::optional<uint32_t> depth_;
};

}  // namespace karat::cli
