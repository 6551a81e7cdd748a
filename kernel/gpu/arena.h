// Cuts small pieces out of a few large buffers. A scene can have thousands of little targets, and some
// drivers allow only 4,096 allocations.
#pragma once

#include "kernel/gpu/device.h"

namespace karat {

// Keeps its buffer from being reused. Without one it is empty.
struct GpuSlice {
  std::shared_ptr<GpuBuffer> buffer;
  size_t offset = 0;

  // By which a shader reaches it; 0 if it is empty.
  vk::DeviceAddress address() const { return buffer ? buffer->address + offset : 0; }
  uint8_t* mapped() const { return buffer->mapped + offset; }
};

class Arena {
 public:
  Arena(Device& device, Placement placement, size_t slabBytes)
      : device_(device), placement_(placement), slabBytes_(slabBytes) {}

  GpuSlice take(size_t bytes) {
    constexpr size_t kAlignment = 256;
    if (bytes > slabBytes_ / 8) return {device_.borrowBuffer(placement_, bytes)};
    if (!next_.buffer || next_.offset + bytes > slabBytes_)
      next_ = {device_.borrowBuffer(placement_, slabBytes_)};
    GpuSlice taken = next_;
    next_.offset += (bytes + kAlignment - 1) / kAlignment * kAlignment;
    return taken;
  }

 private:
  Device& device_;
  Placement placement_;
  size_t slabBytes_;
  GpuSlice next_;
};

}  // namespace karat
