// An open device with its pipelines, and the buffers and command slots that frames borrow and give back.
#pragma once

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
  vk::DeviceAddress address = 0;  // on the device
  uint8_t* mapped = nullptr;      // on the host
};

// What one submission needs.
struct CommandSlot {
  vk::raii::CommandPool commandPool = nullptr;
  vk::raii::CommandBuffer commands = nullptr;
  vk::raii::Fence done = nullptr;
};

// Safe to use from any thread. What it lends keeps it alive, so a Frame may outlive its lane.
class Device : public std::enable_shared_from_this<Device> {
 public:
  Device(std::shared_ptr<const Instance> instance, const Candidate& candidate);

  std::shared_ptr<GpuBuffer> borrowBuffer(Placement placement, size_t bytes);
  std::shared_ptr<CommandSlot> borrowSlot();
  void submit(const CommandSlot& slot);

  const vk::raii::Device& handle() const { return device_; }
  vk::Pipeline pipeline(Shader shader) const { return *pipelines_[static_cast<size_t>(shader)]; }
  vk::PipelineLayout pipelineLayout() const { return *pipelineLayout_; }
  size_t mostBoundBytes() const { return mostBoundBytes_; }

  // Not for use while frames are in flight.
  void stageFault(GpuFault fault) { fault_ = fault; }

 private:
  void createPipelines(bool askForNearestEven);
  uint32_t memoryTypeFor(Placement placement, uint32_t allowedTypes) const;
  std::unique_ptr<GpuBuffer> createBuffer(Placement placement, size_t capacity) const;
  std::unique_ptr<CommandSlot> createSlot() const;
  void giveBack(std::unique_ptr<GpuBuffer> buffer);

  std::shared_ptr<const Instance> instance_;
  uint32_t queueFamily_;
  size_t mostBoundBytes_;
  vk::PhysicalDeviceMemoryProperties memory_;
  GpuFault fault_ = GpuFault::None;

  vk::raii::Device device_ = nullptr;
  vk::raii::PipelineLayout pipelineLayout_ = nullptr;
  std::vector<vk::raii::Pipeline> pipelines_;

  std::mutex queueMutex_;
  vk::raii::Queue queue_ = nullptr;

  std::mutex idleMutex_;
  std::deque<std::unique_ptr<GpuBuffer>> idleBuffers_;  // most recently used first
  size_t idleBytes_ = 0;
  std::vector<std::unique_ptr<CommandSlot>> idleSlots_;
};

}  // namespace karat
