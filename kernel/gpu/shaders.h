// The SPIR-V that is built into the program.
#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace karat {

enum class Shader { Plain, Rich, Deep, Filter, Effect, Mark, List, Tally };
inline constexpr std::array kShaders{Shader::Plain,  Shader::Rich, Shader::Deep, Shader::Filter,
                                     Shader::Effect, Shader::Mark, Shader::List, Shader::Tally};

// Only some devices let a shader ask for its rounding; the others' default is checked by admission.
std::span<const uint32_t> spirvOf(Shader shader, bool askForNearestEven);

}  // namespace karat
