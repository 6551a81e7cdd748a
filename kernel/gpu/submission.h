// Commands for a device: uploads, dispatches and read-backs, carried out in order. It holds the buffers that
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

  // Into device memory. Empty if there is nothing to upload.
  GpuSlice upload(std::span<const std::byte> bytes);
  GpuSlice upload(const SideStore& store);
  // For one that a dispatch reaches by its address.
  void hold(const GpuSlice& buffer) { held_.push_back(buffer); }

  // `rows` are of workgroups.
  template <typename Dispatch>
  void dispatch(Shader shader, const Dispatch& dispatch, IndexRange rows) {
    record(shader, std::as_bytes(std::span(&dispatch, 1)), dispatch.width, rows);
  }
  void readBack(const GpuSlice& from, const GpuSlice& to, size_t offset, size_t bytes);

  void submit();
  void wait(const Cancellation& cancellation);

 private:
  // fill(mapped) writes that many bytes.
  GpuSlice stage(size_t bytes, const std::function<void(uint8_t*)>& fill);
  void record(Shader shader, std::span<const std::byte> constants, uint32_t width, IndexRange rows);
  // Orders everything recorded or submitted so far before what follows.
  void barrier(vk::PipelineStageFlags nextStage, vk::AccessFlags nextAccess);

  Device& device_;
  GpuQueue& queue_;
  std::shared_ptr<CommandSlot> slot_;
  Arena staging_;
  Arena uploaded_;
  std::vector<GpuSlice> held_;
  bool inFlight_ = false;
};

}  // namespace karat
