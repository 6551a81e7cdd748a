// The loops that touch every pixel of a comparison, compiled for each instruction set.
#pragma once

#include <cstdint>
#include <span>

#include "oracle/compare/findings.h"
#include "oracle/compare/row_ring.h"

namespace karat {

// Marks the changed pixels among those that are not yet Ignored, and adds their deltas to the tally. Returns
// whether there were any.
bool measureRow(Depth depth, double toleratedDelta, const uint8_t* expected, const uint8_t* actual,
                std::span<Mark> marks, Tally& tally);

inline constexpr uint8_t kShades = 16;

// Each straight RGBA8 pixel's darkness over white, from 0 to kShades - 1.
void shadeRow(const uint8_t* rgba, std::span<uint8_t> shades);

}  // namespace karat
