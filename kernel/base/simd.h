// Which vector instructions the whole process uses. Results never depend on it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace karat {

// The instruction sets that this build and this processor share, best first: "avx512", "avx2", "sse4",
// "neon", "portable".
std::vector<std::string> availableInstructionSets();

// Uses nothing better than `name`, in any letter case; empty lifts the cap. Not for use while work runs.
void capInstructionSet(std::string_view name);

std::string currentInstructionSet();

}  // namespace karat
