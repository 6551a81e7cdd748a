// Catches a misspelt colour name in a theme. It would change no pixel, so its cases would be approved and
// then pass for ever without testing that colour.
#pragma once

#include <span>

#include "oracle/matrix/plan.h"

namespace karat {

// Scenes that share a theme may each have only some of its names, but a name that none has is a BadInput
// error. Reads scenes only until every name has been found.
void requireThemeKeysInPalettes(std::span<const PlannedCase> cases);

}  // namespace karat
