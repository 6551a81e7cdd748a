// A run of shapes and their lists by cell, in device memory.
#pragma once

#include "kernel/draw/binning.h"
#include "kernel/gpu/command_stream.h"

namespace karat {

struct DeviceBins {
  GpuSlice shapes;
  GpuSlice starts;  // into the entries, for each cell
  GpuSlice ends;
  GpuSlice entries;
  // Neither is less than the truth.
  size_t entryCount = 0;
  uint32_t longestList = 1;
};

// The device bins, and the host never waits to hear how it went. So every buffer is sized for the worst that
// the shapes' bounds allow. Nothing, if one would be larger than `mostBytes`.
std::optional<DeviceBins> binOnDevice(CommandStream& stream, std::span<const Shape> shapes, const Grid& grid,
                                      size_t mostBytes);

// The host bins, and knows the lists exactly. Nothing, if there are more than `mostEntries`.
std::optional<DeviceBins> binOnHost(CommandStream& stream, std::span<const Shape> shapes, const Grid& grid,
                                    size_t mostEntries);

}  // namespace karat
