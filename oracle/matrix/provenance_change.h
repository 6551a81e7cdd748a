// Tells a failure that a font or a library may have caused from one that the scene did.
#pragma once

#include <string>
#include <vector>

#include "karat/v1/provenance.pb.h"

namespace karat {

// A sentence for each font or library that differs. One that only the scene's own change explains, such as a
// decoder that the golden had no use for, gets none.
std::vector<std::string> describeProvenanceChange(const v1::Provenance& golden, const v1::Provenance& actual);

}  // namespace karat
