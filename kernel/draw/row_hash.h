// The digest's hash of one row. xxHash picks its vectors as it is compiled, so row_hash.cpp is built once for
// each instruction set. All give the same hashes.
#pragma once

#include <cstddef>
#include <cstdint>

namespace karat {

// If the row is `rgba8`, its fully transparent pixels count as zero.
using RowHash = uint64_t(const uint8_t* row, size_t bytes, bool rgba8);

RowHash hashRowAnywhere;
#ifdef __x86_64__
RowHash hashRowWithAvx2;
RowHash hashRowWithAvx512;
#endif

}  // namespace karat
