// The Vulkan compute lane: DrawList -> Frame, with the CPU lane's bytes.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "kernel/draw/renderer.h"

namespace karat {

// Breakdowns that tests can stage. Each enters where the real one would.
enum class GpuFault { None, NoLoader, NoDevice, WrongPixels, DeviceLost, OutOfMemory };

struct GpuOptions {
  // Software Vulkan, such as lavapipe, is far slower than the CPU lane. Hardware is preferred either way.
  bool acceptSoftware = false;
  // Turns the Khronos validation layer on, and receives its warnings and errors.
  std::function<void(const std::string&)> onValidationMessage;
  // The most that one buffer holds, if the device allows as much. Larger work is split.
  size_t mostBufferBytes = size_t{512} << 20;
  // DeviceLost and OutOfMemory strike every frame after admission.
  GpuFault fault = GpuFault::None;
};

enum class GpuStatus { Admitted, NoLoader, NoDevice, FailedAdmission };

struct GpuProbe {
  GpuStatus status = GpuStatus::NoDevice;
  std::string detail;  // why not, in a sentence for users
  std::string deviceName;
  std::string driver;
  bool software = false;
};

// What a frame in flight throws. After a lost device the lane is of no further use.
class GpuError : public Error {
 public:
  enum class Cause { DeviceLost, OutOfMemory };
  GpuError(Cause cause, const std::string& message)
      : Error(ErrorCode::LaneUnavailable, message), cause_(cause) {}
  Cause cause() const { return cause_; }

 private:
  Cause cause_;
};

struct GpuLane {
  GpuProbe probe;
  std::unique_ptr<Renderer> renderer;  // null unless admitted
};

// Loads Vulkan and takes the best device that draws a probe with the CPU lane's bytes. It takes 75 to 700 ms
// on a real device. A missing or faulty device is reported in the probe, not thrown.
GpuLane openGpuLane(const GpuOptions& options);

}  // namespace karat
