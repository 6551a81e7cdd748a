// A fingerprint of a picture: its size, format and pixels.
#pragma once

#include <span>
#include <string>

#include "kernel/draw/frame.h"

namespace karat {

// 32 hexadecimal digits. Fully transparent 8-bit pixels count as zero, whatever colour they hide.
std::string digest(const FrameView& frame);

// The same in two steps, for pictures that arrive in bands: hash each band's rows, in any order, then
// combine the hashes of all rows.
void hashRows(const FrameView& band, std::span<uint64_t> rowHashes);
std::string combineRowHashes(uint32_t width, PixelFormat format, std::span<const uint64_t> rowHashes);

}  // namespace karat
