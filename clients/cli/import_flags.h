// The flags that say how a file that is not a scene becomes one, shared by the commands that read scenes.
#pragma once

#include "clients/cli/arguments.h"
#include "karat/v1/import.pb.h"

namespace karat::cli {

class ImportFlags {
 public:
  void declare(Arguments& arguments);

  // After parsing. The files that the flags name have been read.
  v1::ImportOptions options() const;

 private:
  v1::ImportOptions options_;
  bool skipUnsupported_ = false;
  uint32_t sheetTile_ = 0;
};

}  // namespace karat::cli
