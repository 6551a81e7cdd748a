// Commands for a device: uploads and dispatches, carried out in order. It holds the buffers that
// they use until the device has finished with them.
#pragma once

#include <span>

#include "kernel/draw/draw_list.h"
#include "kernel/gpu/arena.h"
#include "kernel/gpu/dispatch.h"

namespace karat {

class Submission {
 public:
  Submission(Device& device, GpuQueue& queue);
  // Never waits: what the device is still using is left with it.
  ~Submission();
  Submission(const Submission&) = delete;
  Submission& operator=(const Submission&) = delete;

  // fill(mapped) writes that many bytes, which are then copied to device memory.
  void upload(const GpuSlice& to, size_t bytes, const std::function<void(uint8_t*)>& fill);
  // For one that a dispatch reaches by its address.
  void hold(const GpuSlice& buffer) { held_.push_back(buffer); }

  // `columns` and `rows` are of workgroups.
  void dispatch(Shader shader, std::span<const std::byte> constants, uint32_t columns, IndexRange rows);

  void submit();
  void wait(const Cancellation& cancellation);

 private:
  // Orders everything recorded or submitted so far before what follows.
  void barrier(vk::PipelineStageFlags nextStage, vk::AccessFlags nextAccess);

  Device& device_;
  GpuQueue& queue_;
  std::shared_ptr<CommandSlot> slot_;
  Arena staging_;
  std::vector<GpuSlice> held_;
  bool inFlight_ = false;
};

}  // namespace karat
