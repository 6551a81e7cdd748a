#include "kernel/gpu/submission.h"

#include <cstring>

#include "kernel/base/allowance.h"
#include "kernel/base/parallel.h"

namespace karat {
namespace {

using Stage = vk::PipelineStageFlagBits;
using Access = vk::AccessFlagBits;

constexpr size_t kBytesPerCopyTask = size_t{256} << 10;

constexpr size_t kUploadSlabBytes = size_t{2} << 20;

void copyInParallel(uint8_t* to, std::span<const std::byte> from) {
  parallelFor(from.size(), kBytesPerCopyTask,
              [&](size_t begin, size_t end) { std::memcpy(to + begin, &from[begin], end - begin); });
}

}  // namespace

Submission::Submission(Device& device, GpuQueue& queue)
    : device_(device),
      queue_(queue),
      slot_(device.borrowSlot()),
      staging_(device, Placement::Host, kUploadSlabBytes),
      uploaded_(device, Placement::Device, kUploadSlabBytes) {
  slot_->commandPool.reset();
  slot_->commands.begin({.flags = vk::CommandBufferUsageFlagBits::eOneTimeSubmit});
}

Submission::~Submission() {
  if (!inFlight_) return;
  const AllowanceScope unmetered(nullptr);
  device_.abandon(std::move(slot_), std::make_shared<std::vector<GpuSlice>>(std::move(held_)));
}

GpuSlice Submission::stage(size_t bytes, const std::function<void(uint8_t*)>& fill) {
  if (bytes == 0) return {};
  const GpuSlice staging = held_.emplace_back(staging_.take(bytes));
  fill(staging.mapped());
  GpuSlice copy = held_.emplace_back(uploaded_.take(bytes));
  slot_->commands.copyBuffer(*staging.buffer->buffer, *copy.buffer->buffer,
                             vk::BufferCopy{staging.offset, copy.offset, bytes});
  return copy;
}

GpuSlice Submission::upload(std::span<const std::byte> bytes) {
  return stage(bytes.size(), [&](uint8_t* mapped) { copyInParallel(mapped, bytes); });
}

GpuSlice Submission::upload(const SideStore& store) {
  return stage(store.spannedBytes(), [&](uint8_t* mapped) {
    const auto extents = std::span(store.extents());
    parallelFor(extents.size(), kBytesPerCopyTask / SideStore::kPageBytes, [&](size_t begin, size_t end) {
      for (const SideStore::Extent& extent : extents.subspan(begin, end - begin)) {
        copyInParallel(mapped + extent.address * kSideUnit, std::as_bytes(extent.bytes));
      }
    });
  });
}

void Submission::record(Shader shader, std::span<const std::byte> constants, uint32_t width,
                        IndexRange rows) {
  barrier(Stage::eComputeShader, Access::eShaderRead | Access::eShaderWrite);
  const vk::raii::CommandBuffer& commands = slot_->commands;
  commands.bindPipeline(vk::PipelineBindPoint::eCompute, device_.pipeline(shader));
  commands.pushConstants<std::byte>(device_.pipelineLayout(), vk::ShaderStageFlagBits::eCompute, 0,
                                    {static_cast<uint32_t>(constants.size()), constants.data()});
  commands.dispatchBase(0, rows.begin, 0, (width + kGroupSide - 1) / kGroupSide, rows.size(), 1);
}

void Submission::readBack(const GpuSlice& from, const GpuSlice& to, size_t offset, size_t bytes) {
  barrier(Stage::eTransfer, Access::eTransferRead | Access::eTransferWrite);
  hold(from);
  slot_->commands.copyBuffer(*from.buffer->buffer, *held_.emplace_back(to).buffer->buffer,
                             vk::BufferCopy{from.offset, to.offset + offset, bytes});
  barrier(Stage::eHost, Access::eHostRead);
}

void Submission::barrier(vk::PipelineStageFlags nextStage, vk::AccessFlags nextAccess) {
  const vk::MemoryBarrier writes{.srcAccessMask = Access::eTransferWrite | Access::eShaderWrite,
                                 .dstAccessMask = nextAccess};
  slot_->commands.pipelineBarrier(Stage::eTransfer | Stage::eComputeShader, nextStage, {}, writes, {}, {});
}

void Submission::submit() {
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
