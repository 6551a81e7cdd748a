// The SPIR-V that is built into the program.
#pragma once

#include <cstdint>
#include <span>

namespace karat {

// Only some devices let a shader ask for its rounding; the others' default is checked by admission.
std::span<const uint32_t> shadeSpirv(bool askForNearestEven);

}  // namespace karat
