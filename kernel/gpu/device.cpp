#include "kernel/gpu/device.h"

#include <algorithm>
#include <thread>

#include "kernel/base/allowance.h"
#include "kernel/base/parallel.h"
#include "kernel/gpu/dispatch.h"

namespace karat {
namespace {

constexpr size_t kSmallestBuffer = size_t{64} << 10;
constexpr size_t kMostIdleGpuBytes = size_t{512} << 20;
// Some drivers allow only 4,096 allocations.
constexpr size_t kMostIdleBuffers = 256;
// How soon a waiting frame notices that it has been cancelled.
constexpr std::chrono::nanoseconds kWaitStep = std::chrono::milliseconds(10);

}  // namespace

Device::Device(std::shared_ptr<const Instance> instance, const Candidate& candidate,
               const GpuOptions& options)
    : instance_(std::move(instance)),
      queueFamily_(candidate.queueFamily),
      mostBoundBytes_(candidate.device.getProperties().limits.maxStorageBufferRange),
      memory_(candidate.device.getMemoryProperties()),
      sharesHostMemory_(candidate.rank > 0),
      software_(candidate.description.software),
      mostIdleHostBytes_(options.mostIdleHostBytes),
      hangLimit_(options.hangLimit * (candidate.description.software ? 100 : 1)) {
  const uint32_t queueCount =
      std::clamp(options.queues, 1U, candidate.device.getQueueFamilyProperties()[queueFamily_].queueCount);
  const std::vector<float> priorities(queueCount, 1);
  const vk::DeviceQueueCreateInfo queue{
      .queueFamilyIndex = queueFamily_, .queueCount = queueCount, .pQueuePriorities = priorities.data()};
  const vk::PhysicalDeviceVulkan12Features features{.bufferDeviceAddress = VK_TRUE};
  device_ = candidate.device.createDevice(
      {.pNext = &features, .queueCreateInfoCount = 1, .pQueueCreateInfos = &queue});
  for (uint32_t i = 0; i < queueCount; ++i) queues_.emplace_back().handle = device_.getQueue(queueFamily_, i);
  const auto floatControls =
      candidate.device
          .getProperties2<vk::PhysicalDeviceProperties2, vk::PhysicalDeviceFloatControlsProperties>()
          .get<vk::PhysicalDeviceFloatControlsProperties>();
  createPipelines(floatControls.shaderRoundingModeRTEFloat32 != 0);
}

void Device::createPipelines(bool askForNearestEven) {
  constexpr auto kStage = vk::ShaderStageFlagBits::eCompute;
  const vk::PushConstantRange constants{kStage, 0, std::max(sizeof(ShadeDispatch), sizeof(FilterDispatch))};
  pipelineLayout_ =
      device_.createPipelineLayout({.pushConstantRangeCount = 1, .pPushConstantRanges = &constants});
  // Where the driver has not cached them, as in a fresh container, they take seconds to compile.
  while (pipelines_.size() < kShaders.size()) pipelines_.emplace_back(nullptr);
  parallelFor(kShaders.size(), 1, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      const std::span<const uint32_t> code = spirvOf(kShaders[i], askForNearestEven);
      const auto module = device_.createShaderModule({.codeSize = code.size_bytes(), .pCode = code.data()});
      pipelines_[i] = device_.createComputePipeline(
          nullptr, {.flags = vk::PipelineCreateFlagBits::eDispatchBase,
                    .stage = {.stage = kStage, .module = *module, .pName = "main"},
                    .layout = *pipelineLayout_});
    }
  });
}

uint32_t Device::memoryTypeFor(Placement placement, uint32_t allowedTypes) const {
  using Flag = vk::MemoryPropertyFlagBits;
  // Vulkan promises a type of each of the plain kinds. Reading uncached memory would take longer than
  // drawing.
  const vk::MemoryPropertyFlags plain =
      placement == Placement::Host ? Flag::eHostVisible | Flag::eHostCoherent : Flag::eDeviceLocal;
  for (const vk::MemoryPropertyFlags wanted :
       {placement == Placement::Host ? plain | Flag::eHostCached : plain, plain}) {
    for (uint32_t type = 0; type < memory_.memoryTypeCount; ++type) {
      if ((allowedTypes >> type & 1) != 0 && (memory_.memoryTypes[type].propertyFlags & wanted) == wanted)
        return type;
    }
  }
  throw vk::OutOfDeviceMemoryError("no suitable type of memory");
}

std::unique_ptr<GpuBuffer> Device::createBuffer(Placement placement, size_t capacity) const {
  using Usage = vk::BufferUsageFlagBits;
  auto made = std::make_unique<GpuBuffer>(GpuBuffer{placement, capacity});
  made->buffer = device_.createBuffer(
      {.size = capacity, .usage = Usage::eTransferSrc | Usage::eTransferDst | Usage::eShaderDeviceAddress});
  const vk::MemoryRequirements needs = made->buffer.getMemoryRequirements();
  const vk::MemoryAllocateFlagsInfo addressed{.flags = vk::MemoryAllocateFlagBits::eDeviceAddress};
  made->memory = device_.allocateMemory({.pNext = &addressed,
                                         .allocationSize = needs.size,
                                         .memoryTypeIndex = memoryTypeFor(placement, needs.memoryTypeBits)});
  made->buffer.bindMemory(*made->memory, 0);
  made->address = device_.getBufferAddress({.buffer = *made->buffer});
  if (placement == Placement::Host)
    made->mapped = static_cast<uint8_t*>(made->memory.mapMemory(0, VK_WHOLE_SIZE));
  return made;
}

std::shared_ptr<GpuBuffer> Device::borrowBuffer(Placement placement, size_t bytes) {
  if (fault_ == GpuFault::OutOfMemory) throw vk::OutOfDeviceMemoryError("vkAllocateMemory");
  const size_t capacity = recycledCapacity(std::max(bytes, kSmallestBuffer));
  const size_t hostBytes = takesHostMemory(placement) ? capacity : 0;
  chargeMemory(hostBytes);
  std::unique_ptr<GpuBuffer> buffer;
  {
    const std::lock_guard lock(idleMutex_);
    const auto found = std::ranges::find_if(idleBuffers_, [&](const auto& idle) {
      return idle->placement == placement && idle->capacity == capacity;
    });
    if (found != idleBuffers_.end()) {
      buffer = std::move(*found);
      idleBuffers_.erase(found);
      idleBytes_ -= capacity;
      idleHostBytes_ -= hostBytes;
    }
  }
  if (!buffer) buffer = createBuffer(placement, capacity);
  return {buffer.release(), [device = shared_from_this(), hostBytes](GpuBuffer* used) {
            creditMemory(hostBytes);
            device->giveBack(std::unique_ptr<GpuBuffer>(used));
          }};
}

void Device::giveBack(std::unique_ptr<GpuBuffer> buffer) {
  const auto hostBytes = [&](const GpuBuffer& each) {
    return takesHostMemory(each.placement) ? each.capacity : 0;
  };
  if (buffer->capacity > kMostIdleGpuBytes || hostBytes(*buffer) > mostIdleHostBytes_) return;
  const AllowanceScope unmetered(nullptr);
  const std::lock_guard lock(idleMutex_);
  idleBytes_ += buffer->capacity;
  idleHostBytes_ += hostBytes(*buffer);
  idleBuffers_.push_front(std::move(buffer));
  while (idleBytes_ > kMostIdleGpuBytes || idleHostBytes_ > mostIdleHostBytes_ ||
         idleBuffers_.size() > kMostIdleBuffers) {
    idleBytes_ -= idleBuffers_.back()->capacity;
    idleHostBytes_ -= hostBytes(*idleBuffers_.back());
    idleBuffers_.pop_back();
  }
}

std::unique_ptr<CommandSlot> Device::createSlot() const {
  auto slot = std::make_unique<CommandSlot>();
  slot->commandPool = device_.createCommandPool({.queueFamilyIndex = queueFamily_});
  slot->commands = std::move(
      device_.allocateCommandBuffers({.commandPool = *slot->commandPool, .commandBufferCount = 1}).front());
  slot->done = device_.createFence({});
  return slot;
}

std::shared_ptr<CommandSlot> Device::borrowSlot() {
  std::unique_ptr<CommandSlot> slot;
  {
    const std::lock_guard lock(idleMutex_);
    if (!idleSlots_.empty()) {
      slot = std::move(idleSlots_.back());
      idleSlots_.pop_back();
    }
  }
  if (!slot) slot = createSlot();
  return {slot.release(), [device = shared_from_this()](CommandSlot* used) {
            const std::lock_guard lock(device->idleMutex_);
            device->idleSlots_.emplace_back(used);
          }};
}

std::shared_ptr<GpuQueue> Device::borrowQueue() {
  releaseFinished({});
  throwIfHung();
  const std::lock_guard lock(idleMutex_);
  GpuQueue& queue =
      *std::ranges::min_element(queues_, {}, [](const GpuQueue& each) { return each.frames.load(); });
  ++queue.frames;
  return {&queue, [](GpuQueue* used) { --used->frames; }};
}

void Device::submit(GpuQueue& queue, const CommandSlot& slot) {
  if (fault_ == GpuFault::DeviceLost) throw vk::DeviceLostError("vkQueueSubmit");
  throwIfHung();
  device_.resetFences(*slot.done);
  const std::lock_guard lock(queue.mutex);
  queue.handle.submit(vk::SubmitInfo{.commandBufferCount = 1, .pCommandBuffers = &*slot.commands},
                      *slot.done);
}

void Device::wait(GpuQueue& queue, const CommandSlot& slot, const Cancellation& cancellation) {
  using Clock = Cancellation::Clock;
  const Clock::time_point start = Clock::now();
  const auto timesOut = [&] {
    if (fault_ != GpuFault::Hung)
      return device_.waitForFences(*slot.done, VK_TRUE, kWaitStep.count()) == vk::Result::eTimeout;
    std::this_thread::sleep_for(kWaitStep);
    return true;
  };
  while (timesOut()) {
    // Other frames' submissions may be ahead of this one, so the time counts from the last that finished.
    if (Clock::now() - std::max(start, queue.progressed.load()) > hangLimit_) hung_ = true;
    throwIfHung();
    cancellation.throwIfFired();
  }
  queue.progressed = Clock::now();
}

void Device::throwIfHung() const {
  if (!hung_) return;
  throw GpuError(GpuError::Cause::DeviceLost, fmt::format("the GPU hung: it finished nothing for {:g} s",
                                                          std::chrono::duration<double>(hangLimit_).count()));
}

void Device::abandon(std::shared_ptr<CommandSlot> slot, std::shared_ptr<void> used) {
  const std::lock_guard lock(abandonedMutex_);
  abandoned_.push_back({std::move(slot), std::move(used), Cancellation::Clock::now()});
}

void Device::drain() { releaseFinished(hung_ ? std::chrono::seconds(1) : hangLimit_); }

void Device::releaseFinished(std::chrono::nanoseconds patience) {
  const AllowanceScope unmetered(nullptr);
  const auto end = Cancellation::Clock::now() + patience;
  const std::lock_guard lock(abandonedMutex_);
  std::erase_if(abandoned_, [&](const Abandoned& work) {
    const std::chrono::nanoseconds left = std::max(end - Cancellation::Clock::now(), {});
    try {
      return device_.waitForFences(*work.slot->done, VK_TRUE, left.count()) != vk::Result::eTimeout;
    } catch (const vk::DeviceLostError&) {
      return true;  // it has stopped using the buffers too
    } catch (const vk::SystemError&) {
      return false;
    }
  });
  // Callers whose deadlines are shorter than the limit never wait long enough to find a hang themselves.
  if (!abandoned_.empty() && Cancellation::Clock::now() - abandoned_.front().since > hangLimit_) hung_ = true;
}

}  // namespace karat
