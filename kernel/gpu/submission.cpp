#include "kernel/gpu/submission.h"

#include "kernel/base/allowance.h"

namespace karat {
namespace {

using Stage = vk::PipelineStageFlagBits;
using Access = vk::AccessFlagBits;

constexpr size_t kStagingSlabBytes = size_t{2} << 20;

}  // namespace

Submission::Submission(Device& device, GpuQueue& queue)
    : device_(device),
      queue_(queue),
      slot_(device.borrowSlot()),
      staging_(device, Placement::Host, kStagingSlabBytes) {
  slot_->commandPool.reset();
  slot_->commands.begin({.flags = vk::CommandBufferUsageFlagBits::eOneTimeSubmit});
}

Submission::~Submission() {
  if (!inFlight_) return;
  const AllowanceScope unmetered(nullptr);
  device_.abandon(std::move(slot_), std::make_shared<std::vector<GpuSlice>>(std::move(held_)));
}

void Submission::upload(const GpuSlice& to, size_t bytes, const std::function<void(uint8_t*)>& fill) {
  const GpuSlice staging = held_.emplace_back(staging_.take(bytes));
  fill(staging.mapped());
  hold(to);
  slot_->commands.copyBuffer(*staging.buffer->buffer, *to.buffer->buffer,
                             vk::BufferCopy{staging.offset, to.offset, bytes});
}

void Submission::dispatch(Shader shader, std::span<const std::byte> constants, uint32_t columns,
                          IndexRange rows) {
  barrier(Stage::eComputeShader, Access::eShaderRead | Access::eShaderWrite);
  const vk::raii::CommandBuffer& commands = slot_->commands;
  commands.bindPipeline(vk::PipelineBindPoint::eCompute, device_.pipeline(shader));
  commands.pushConstants<std::byte>(device_.pipelineLayout(), vk::ShaderStageFlagBits::eCompute, 0,
                                    {static_cast<uint32_t>(constants.size()), constants.data()});
  commands.dispatchBase(0, rows.begin, 0, columns, rows.size(), 1);
}

void Submission::barrier(vk::PipelineStageFlags nextStage, vk::AccessFlags nextAccess) {
  const vk::MemoryBarrier writes{.srcAccessMask = Access::eTransferWrite | Access::eShaderWrite,
                                 .dstAccessMask = nextAccess};
  slot_->commands.pipelineBarrier(Stage::eTransfer | Stage::eComputeShader, nextStage, {}, writes, {}, {});
}

void Submission::submit() {
  // Shaders write the frame straight to host memory.
  barrier(Stage::eHost, Access::eHostRead);
  slot_->commands.end();
  device_.submit(queue_, *slot_);
  inFlight_ = true;
}

void Submission::wait(const Cancellation& cancellation) {
  if (!inFlight_) return;
  device_.wait(queue_, *slot_, cancellation);
  inFlight_ = false;
}

}  // namespace karat
