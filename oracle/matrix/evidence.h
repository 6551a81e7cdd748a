// A case's pictures, in the forms that a golden and a report need, and their places in the output folder.
#pragma once

#include "oracle/golden/output_folder.h"
#include "oracle/matrix/subject.h"

namespace karat {

// The file that approval would make the golden. A PNG or an EXR from elsewhere is kept as it is.
std::string goldenFileOf(Subject& subject);

struct StoredPicture {
  std::string png;       // its path in the output folder
  std::string original;  // the same for an EXR, of which the PNG is only a preview
};

// Stores a PNG or an EXR of this kind, such as "diff".
StoredPicture storePicture(OutputFolder& out, std::string_view kind, const std::string& name,
                           std::string_view file);

}  // namespace karat
