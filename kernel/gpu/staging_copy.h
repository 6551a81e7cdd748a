// Copying to memory that only a device will read.
#pragma once

#include <cstddef>
#include <cstdint>

namespace karat {

// A memcpy that leaves nothing in the caches. A device fetches bytes from there at a third of the speed.
void copyToStaging(uint8_t* to, const void* from, size_t bytes);

}  // namespace karat
