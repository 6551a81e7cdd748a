// Commands for a device: uploads, dispatches and a read-back, in that order. It holds the buffers that they
// use until the device has finished with them.
#pragma once

#include <span>

#include "kernel/draw/side_store.h"
#include "kernel/gpu/device.h"
#include "kernel/gpu/dispatch.h"

namespace karat {

using SharedBuffer = std::shared_ptr<GpuBuffer>;

class Submission {
 public:
  explicit Submission(Device& device);
  ~Submission();
  Submission(const Submission&) = delete;
  Submission& operator=(const Submission&) = delete;

  // Into device memory. Null if there is nothing to upload.
  SharedBuffer upload(std::span<const std::byte> bytes);
  SharedBuffer upload(const SideStore& store);
  // The address that a shader reaches the buffer by; 0 for null.
  DeviceAddress use(const SharedBuffer& buffer);

  template <typename Dispatch>
  void dispatch(Shader shader, const Dispatch& dispatch) {
    record(shader, std::as_bytes(std::span(&dispatch, 1)), dispatch.width, dispatch.rows);
  }
  void readBack(const SharedBuffer& from, const SharedBuffer& to, size_t offset, size_t bytes);

  void submit();
  void wait();

 private:
  // fill(mapped) writes that many bytes.
  SharedBuffer stage(size_t bytes, const std::function<void(uint8_t*)>& fill);
  void record(Shader shader, std::span<const std::byte> constants, uint32_t width, uint32_t rows);
  // Orders everything recorded or submitted so far before what follows.
  void barrier(vk::PipelineStageFlags nextStage, vk::AccessFlags nextAccess);

  Device& device_;
  std::shared_ptr<CommandSlot> slot_;
  std::vector<SharedBuffer> held_;
  bool inFlight_ = false;
};

}  // namespace karat
