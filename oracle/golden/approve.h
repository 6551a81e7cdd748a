// A check's pictures -> goldens. It renders nothing, and needs only the output folder.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "karat/v1/matrix.pb.h"

namespace karat {

struct ApproveOptions {
  std::filesystem::path out;
  // Empty takes the folder that the check used, as seen from the current folder.
  std::filesystem::path goldens;
  // Every case that did not pass, or those named.
  bool all = false;
  std::vector<std::string> names;
  // Writes only this variant's goldens or, if it is empty, only the plain ones. The default is the variant
  // that each result was checked with.
  std::optional<std::string> variant;
  // Consent to a picture that is all one colour.
  bool allowBlank = false;
  // Deletes the goldens whose cases have vanished.
  bool prune = false;
};

// A case that must not be approved is a REFUSED entry, and the others go ahead. An unknown name, an
// unfinished run or a failure to write is an Error, and changes no golden. Safe beside other calls, in this
// process or another.
v1::ApprovalReport approve(const ApproveOptions& options);

}  // namespace karat
