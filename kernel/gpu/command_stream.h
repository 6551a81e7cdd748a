// One frame's commands, cut into submissions of bounded work. The device has the next submission before it
// finishes one, and the host then prepares a third.
#pragma once

#include "kernel/gpu/submission.h"

namespace karat {

template <typename T>
std::span<const std::byte> bytesOf(const Buffer<T>& buffer) {
  return std::as_bytes(std::span(buffer.data(), buffer.size()));
}

class CommandStream {
 public:
  // Writes bytes `begin` to `end` of an upload at `to`.
  using Fill = std::function<void(uint8_t* to, size_t begin, size_t end)>;

  struct Groups {
    uint32_t columns;
    uint32_t rows;

    static Groups overPixels(uint32_t width, uint32_t height) {
      return {(width + kGroupWidth - 1) / kGroupWidth, (height + kGroupHeight - 1) / kGroupHeight};
    }
  };

  CommandStream(Device& device, uint64_t mostSliceWork, Cancellation cancellation);

  // In device memory. Empty if there are no bytes.
  GpuSlice take(size_t bytes) { return bytes > 0 ? memory_.take(bytes) : GpuSlice{}; }
  GpuSlice upload(std::span<const std::byte> bytes);
  GpuSlice upload(const SideStore& store);
  // `fill` is called from several threads, for ranges of whole units.
  GpuSlice upload(size_t units, size_t unitBytes, const Fill& fill);

  // One dispatch, in slices of rows if it is long. `work` counts pixels shaded and bytes held, and `used` is
  // all that it touches.
  template <typename Dispatch>
  void launch(Shader shader, const Dispatch& dispatch, Groups groups, uint64_t work,
              const std::vector<GpuSlice>& used) {
    launchBytes(shader, std::as_bytes(std::span(&dispatch, 1)), groups, work, used);
  }

  // Submits what has been recorded, if anything.
  void flush();
  // For all that has been submitted.
  void wait() { inFlight_->wait(cancellation_); }

  const Cancellation& cancellation() const { return cancellation_; }

 private:
  Submission& open();
  void launchBytes(Shader shader, std::span<const std::byte> constants, Groups groups, uint64_t work,
                   const std::vector<GpuSlice>& used);

  Device& device_;
  std::shared_ptr<GpuQueue> queue_;
  const uint64_t mostSliceWork_;
  const Cancellation cancellation_;
  Arena memory_;
  uint64_t recordedWork_ = 0;
  std::unique_ptr<Submission> recording_;
  std::unique_ptr<Submission> inFlight_;
};

}  // namespace karat
