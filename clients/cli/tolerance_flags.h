// The flags that loosen a comparison, shared by the commands that compare.
#pragma once

#include "clients/cli/arguments.h"
#include "karat/v1/compare.pb.h"

namespace karat::cli {

class ToleranceFlags {
 public:
  void declare(Arguments& arguments);

  // After parsing. Only the fields of the flags that were given are set, and the mask has been read. An error
  // names the flag at fault.
  v1::CompareOptions options() const;

  // Empty without --mask.
  std::filesystem::path maskFile() const { return options_.mask_file(); }

 private:
  v1::CompareOptions options_;
  bool ignoreAntiAliasing_ = false;
};

}  // namespace karat::cli
