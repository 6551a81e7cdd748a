// One submission to a device: uploads, dispatches and a read-back, in that order. It holds its buffers until
// the device has finished with them.
#pragma once

#include <array>
#include <span>

#include "kernel/gpu/device.h"
#include "kernel/gpu/dispatch.h"

namespace karat {

// The first bytes of a buffer, as a shader sees them.
struct Binding {
  std::shared_ptr<GpuBuffer> buffer;
  size_t bytes = 0;
};

class Batch {
 public:
  explicit Batch(Device& device);
  ~Batch();
  Batch(const Batch&) = delete;
  Batch& operator=(const Batch&) = delete;

  // Uninitialised device memory.
  Binding scratch(size_t bytes);
  Binding upload(std::span<const std::byte> bytes);
  // In the order of the shader's bindings. Call it once.
  void bind(const std::array<Binding, kBindingCount>& bindings);
  void dispatch(const Dispatch& dispatch);
  void readBack(const Binding& from, const std::shared_ptr<GpuBuffer>& to, size_t offset);

  void submit();
  void wait();

 private:
  // Orders everything recorded or submitted so far before what follows.
  void barrier(vk::PipelineStageFlags nextStage, vk::AccessFlags nextAccess);

  Device& device_;
  std::shared_ptr<CommandSlot> slot_;
  std::vector<std::shared_ptr<GpuBuffer>> held_;
  bool inFlight_ = false;
};

}  // namespace karat
