// The Vulkan compute lane: DrawList -> Frame, with the CPU lane's bytes.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "kernel/draw/renderer.h"

namespace karat {

// Breakdowns that tests can stage. Each enters where the real one would.
enum class GpuFault { None, NoLoader, NoDevice, WrongPixels, DeviceLost, Hung, OutOfMemory };

struct GpuOptions {
  // Software Vulkan, such as lavapipe, is far slower than the CPU lane. Hardware is preferred either way.
  bool acceptSoftware = false;
  // Turns the Khronos validation layer on, and receives its warnings and errors.
  std::function<void(const std::string&)> onValidationMessage;
  // The most that one buffer holds, if the device allows as much. Larger work is split.
  size_t mostBufferBytes = size_t{512} << 20;
  // About the most pixels that one submission shades. It bounds how long the device works for a cancelled
  // frame.
  uint64_t mostSliceWork = uint64_t{1} << 29;
  // A device that finishes nothing for this long is given up. Software Vulkan gets a hundred times as long.
  std::chrono::milliseconds hangLimit{10'000};
  // The most host memory that freed buffers keep for reuse.
  size_t mostIdleHostBytes = size_t{256} << 20;
  // Frames on different queues overlap one's copies with another's shading. More than two only get in
  // each other's way, and a device may offer fewer.
  uint32_t queues = 2;
  // Which one to open, as GpuLane numbers them. The default is the best that is admitted.
  std::optional<size_t> device;
  // Says whether a probe's tallies are right. A caller that will ask for tallies must give it.
  std::function<bool(const FrameView&, const Tallies&)> checkTallies;
  // DeviceLost, Hung and OutOfMemory strike every frame after admission.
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

// What a frame in flight throws. After a lost or hung device the lane is of no further use.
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
  size_t device = 0;
  // The machine's other devices of this one's class. A slower class would hold frames up, not help.
  std::vector<size_t> peers;
};

// Loads Vulkan and takes the best device that draws a probe with the CPU lane's bytes. It takes 75 to 700 ms
// on a real device. A missing or faulty device is reported in the probe, not thrown.
GpuLane openGpuLane(const GpuOptions& options);

}  // namespace karat
