#include "kernel/gpu/batch.h"

#include <cstring>

#include "kernel/base/parallel.h"

namespace karat {
namespace {

using Stage = vk::PipelineStageFlagBits;
using Access = vk::AccessFlagBits;

}  // namespace

Batch::Batch(Device& device) : device_(device), slot_(device.borrowSlot()) {
  slot_->commandPool.reset();
  slot_->commands.begin({.flags = vk::CommandBufferUsageFlagBits::eOneTimeSubmit});
}

Batch::~Batch() {
  try {
    wait();
  } catch (const vk::SystemError&) {
    // A lost device has stopped using the buffers too.
  }
}

Binding Batch::scratch(size_t bytes) {
  // Vulkan has no empty bindings.
  bytes = std::max<size_t>(bytes, 4);
  return {held_.emplace_back(device_.borrowBuffer(Placement::Device, bytes)), bytes};
}

Binding Batch::upload(std::span<const std::byte> bytes) {
  Binding binding = scratch(bytes.size());
  if (bytes.empty()) return binding;
  const GpuBuffer& staging = *held_.emplace_back(device_.borrowBuffer(Placement::Host, bytes.size()));
  parallelFor(bytes.size(), size_t{256} << 10, [&](size_t begin, size_t end) {
    std::memcpy(staging.mapped + begin, &bytes[begin], end - begin);
  });
  slot_->commands.copyBuffer(*staging.buffer, *binding.buffer->buffer, vk::BufferCopy{0, 0, bytes.size()});
  return binding;
}

void Batch::bind(const std::array<Binding, kBindingCount>& bindings) {
  std::array<vk::DescriptorBufferInfo, kBindingCount> ranges;
  for (uint32_t i = 0; i < kBindingCount; ++i) {
    ranges[i] =
        vk::DescriptorBufferInfo{*held_.emplace_back(bindings[i].buffer)->buffer, 0, bindings[i].bytes};
  }
  // A write that is longer than its binding runs on into the following ones.
  device_.handle().updateDescriptorSets(
      vk::WriteDescriptorSet{.dstSet = *slot_->descriptors,
                             .descriptorCount = kBindingCount,
                             .descriptorType = vk::DescriptorType::eStorageBuffer,
                             .pBufferInfo = ranges.data()},
      {});
  slot_->commands.bindPipeline(vk::PipelineBindPoint::eCompute, device_.pipeline());
  slot_->commands.bindDescriptorSets(vk::PipelineBindPoint::eCompute, device_.pipelineLayout(), 0,
                                     *slot_->descriptors, {});
}

void Batch::dispatch(const Dispatch& dispatch) {
  barrier(Stage::eComputeShader, Access::eShaderRead | Access::eShaderWrite);
  slot_->commands.pushConstants<Dispatch>(device_.pipelineLayout(), vk::ShaderStageFlagBits::eCompute, 0,
                                          dispatch);
  slot_->commands.dispatch((dispatch.width + kGroupSide - 1) / kGroupSide,
                           (dispatch.rows + kGroupSide - 1) / kGroupSide, 1);
}

void Batch::readBack(const Binding& from, const std::shared_ptr<GpuBuffer>& to, size_t offset) {
  barrier(Stage::eTransfer, Access::eTransferRead | Access::eTransferWrite);
  slot_->commands.copyBuffer(*from.buffer->buffer, *held_.emplace_back(to)->buffer,
                             vk::BufferCopy{0, offset, from.bytes});
  barrier(Stage::eHost, Access::eHostRead);
}

void Batch::barrier(vk::PipelineStageFlags nextStage, vk::AccessFlags nextAccess) {
  const vk::MemoryBarrier writes{.srcAccessMask = Access::eTransferWrite | Access::eShaderWrite,
                                 .dstAccessMask = nextAccess};
  slot_->commands.pipelineBarrier(Stage::eTransfer | Stage::eComputeShader, nextStage, {}, writes, {}, {});
}

void Batch::submit() {
  slot_->commands.end();
  device_.submit(*slot_);
  inFlight_ = true;
}

void Batch::wait() {
  if (!inFlight_) return;
  while (device_.handle().waitForFences(*slot_->done, VK_TRUE, UINT64_MAX) == vk::Result::eTimeout) continue;
  inFlight_ = false;
}

}  // namespace karat
