// An open device with its pipelines, and the buffers and command slots that frames borrow and give back.
#pragma once

#include <atomic>
#include <deque>
#include <memory>
#include <mutex>
#include <vector>

#include "kernel/gpu/instance.h"
#include "kernel/gpu/shaders.h"

namespace karat {

enum class Placement {
  Device,  // where shaders are quickest
  Host,    // mapped, for uploads and finished frames
};

struct GpuBuffer {
  Placement placement;
  size_t capacity;
  vk::raii::DeviceMemory memory = nullptr;
  vk::raii::Buffer buffer = nullptr;
  vk::DeviceAddress address = 0;
  uint8_t* mapped = nullptr;  // on the host
};

// What one submission needs.
struct CommandSlot {
  vk::raii::CommandPool commandPool = nullptr;
  vk::raii::CommandBuffer commands = nullptr;
  vk::raii::Fence done = nullptr;
};

// One frame's submissions all go to the same queue, which keeps them in order.
struct GpuQueue {
  vk::raii::Queue handle = nullptr;
  std::mutex mutex;
  std::atomic<int> frames = 0;
  std::atomic<Cancellation::Clock::time_point> progressed;  // when a submission was last seen to finish
};

// Safe to use from any thread. What it lends keeps it alive, so a Frame may outlive its lane.
class Device : public std::enable_shared_from_this<Device> {
 public:
  Device(std::shared_ptr<const Instance> instance, const Candidate& candidate, const GpuOptions& options);

  std::shared_ptr<GpuBuffer> borrowBuffer(Placement placement, size_t bytes);
  std::shared_ptr<CommandSlot> borrowSlot();
  // The one with the fewest frames.
  std::shared_ptr<GpuQueue> borrowQueue();

  void submit(GpuQueue& queue, const CommandSlot& slot);
  // Throws if the cancellation fires, or if the queue finishes nothing within the hang limit.
  void wait(GpuQueue& queue, const CommandSlot& slot, const Cancellation& cancellation);
  // For a submission that nobody waits for: keeps `used` until the device has finished with it.
  void abandon(std::shared_ptr<CommandSlot> slot, std::shared_ptr<void> used);
  // Waits a little for those. What a hung device never finishes is never freed, and nor is the device:
  // destroying either could block for good.
  void drain();

  const vk::raii::Device& handle() const { return device_; }
  vk::Pipeline pipeline(Shader shader) const { return *pipelines_[static_cast<size_t>(shader)]; }
  vk::PipelineLayout pipelineLayout() const { return *pipelineLayout_; }
  bool isSoftware() const { return software_; }
  size_t mostBoundBytes() const { return mostBoundBytes_; }

  // Not for use while frames are in flight. A staged hang gets none of the patience that software does.
  void stageFault(const GpuOptions& options) {
    fault_ = options.fault;
    if (fault_ == GpuFault::Hung) hangLimit_ = options.hangLimit;
  }

 private:
  void createPipelines(bool askForNearestEven);
  uint32_t memoryTypeFor(Placement placement, uint32_t allowedTypes) const;
  std::unique_ptr<GpuBuffer> createBuffer(Placement placement, size_t capacity) const;
  std::unique_ptr<CommandSlot> createSlot() const;
  void giveBack(std::unique_ptr<GpuBuffer> buffer);
  bool takesHostMemory(Placement placement) const {
    return placement == Placement::Host || sharesHostMemory_;
  }
  void releaseFinished(std::chrono::nanoseconds patience);
  void throwIfHung() const;

  std::shared_ptr<const Instance> instance_;
  uint32_t queueFamily_;
  size_t mostBoundBytes_;
  vk::PhysicalDeviceMemoryProperties memory_;
  bool sharesHostMemory_;
  bool software_;
  size_t mostIdleHostBytes_;
  std::chrono::milliseconds hangLimit_;
  std::atomic<bool> hung_ = false;
  GpuFault fault_ = GpuFault::None;

  vk::raii::Device device_ = nullptr;
  vk::raii::PipelineLayout pipelineLayout_ = nullptr;
  std::vector<vk::raii::Pipeline> pipelines_;

  std::deque<GpuQueue> queues_;

  struct Abandoned {
    std::shared_ptr<CommandSlot> slot;
    std::shared_ptr<void> used;
    Cancellation::Clock::time_point since;
  };
  std::mutex abandonedMutex_;
  std::vector<Abandoned> abandoned_;

  std::mutex idleMutex_;
  std::deque<std::unique_ptr<GpuBuffer>> idleBuffers_;  // most recently used first
  size_t idleBytes_ = 0;
  size_t idleHostBytes_ = 0;
  std::vector<std::unique_ptr<CommandSlot>> idleSlots_;
};

}  // namespace karat
