// Commands for a device: uploads, dispatches and read-backs, carried out in order. It holds the buffers that
// they use until the device has finished with them.
#pragma once

#include <span>

#include "kernel/draw/side_store.h"
#include "kernel/gpu/arena.h"
#include "kernel/gpu/dispatch.h"

namespace karat {

class Submission {
 public:
  explicit Submission(Device& device);
  ~Submission();
  Submission(const Submission&) = delete;
  Submission& operator=(const Submission&) = delete;

  // Into device memory. Empty if there is nothing to upload.
  GpuSlice upload(std::span<const std::byte> bytes);
  GpuSlice upload(const SideStore& store);
  // The address that a shader reaches the buffer by; 0 if it is empty.
  DeviceAddress use(const GpuSlice& buffer);

  template <typename Dispatch>
  void dispatch(Shader shader, const Dispatch& dispatch) {
    record(shader, std::as_bytes(std::span(&dispatch, 1)), dispatch.width, dispatch.rows);
  }
  void readBack(const GpuSlice& from, const GpuSlice& to, size_t offset, size_t bytes);

  void submit();
  void wait();

 private:
  // fill(mapped) writes that many bytes.
  GpuSlice stage(size_t bytes, const std::function<void(uint8_t*)>& fill);
  void record(Shader shader, std::span<const std::byte> constants, uint32_t width, uint32_t rows);
  // Orders everything recorded or submitted so far before what follows.
  void barrier(vk::PipelineStageFlags nextStage, vk::AccessFlags nextAccess);

  Device& device_;
  std::shared_ptr<CommandSlot> slot_;
  Arena staging_;
  Arena uploaded_;
  std::vector<GpuSlice> held_;
  bool inFlight_ = false;
};

}  // namespace karat
