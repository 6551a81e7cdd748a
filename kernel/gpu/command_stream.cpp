#include "kernel/gpu/command_stream.h"

#include "kernel/base/parallel.h"
#include "kernel/gpu/staging_copy.h"

namespace karat {
namespace {

constexpr size_t kDeviceSlabBytes = size_t{16} << 20;
constexpr size_t kBytesPerCopyTask = size_t{128} << 10;
// The device fetches one piece of a large upload while the host stages the next.
constexpr size_t kBytesPerPiece = size_t{10} << 20;
// Small dispatches share a submission, because each of those costs a round trip to the device. One ends once
// it has a quarter of a slice's work, or this many dispatches.
constexpr uint64_t kMostDispatches = 128;

}  // namespace

CommandStream::CommandStream(Device& device, uint64_t mostSliceWork, Cancellation cancellation)
    : device_(device),
      queue_(device.borrowQueue()),
      mostSliceWork_(mostSliceWork),
      cancellation_(std::move(cancellation)),
      memory_(device, Placement::Device, kDeviceSlabBytes) {}

Submission& CommandStream::open() {
  if (!recording_) recording_ = std::make_unique<Submission>(device_, *queue_);
  return *recording_;
}

GpuSlice CommandStream::upload(size_t units, size_t unitBytes, const Fill& fill) {
  GpuSlice copy = take(units * unitBytes);
  const size_t unitsPerPiece = kBytesPerPiece / unitBytes;
  for (size_t first = 0; first < units; first += unitsPerPiece) {
    if (first > 0) flush();
    const size_t count = std::min(unitsPerPiece, units - first);
    open().upload({copy.buffer, copy.offset + first * unitBytes}, count * unitBytes, [&](uint8_t* mapped) {
      parallelFor(count, kBytesPerCopyTask / unitBytes, [&](size_t begin, size_t end) {
        fill(mapped + begin * unitBytes, (first + begin) * unitBytes, (first + end) * unitBytes);
      });
    });
  }
  return copy;
}

GpuSlice CommandStream::upload(std::span<const std::byte> bytes) {
  return upload(bytes.size(), 1, [&](uint8_t* to, size_t begin, size_t end) {
    copyToStaging(to, &bytes[begin], end - begin);
  });
}

GpuSlice CommandStream::upload(const SideStore& store) {
  const std::vector<SideStore::Extent>& extents = store.extents();
  const auto startOf = [](const SideStore::Extent& extent) { return size_t{extent.address} * kSideUnit; };
  return upload(store.spannedBytes(), 1, [&](uint8_t* to, size_t begin, size_t end) {
    auto extent = std::ranges::partition_point(
        extents, [&](const auto& each) { return startOf(each) + each.bytes.size() <= begin; });
    for (; extent != extents.end() && startOf(*extent) < end; ++extent) {
      const size_t start = startOf(*extent);
      const size_t from = std::max(begin, start);
      copyToStaging(to + (from - begin), extent->bytes.data() + (from - start),
                    std::min(end, start + extent->bytes.size()) - from);
    }
  });
}

void CommandStream::launchBytes(Shader shader, std::span<const std::byte> constants, Groups groups,
                                uint64_t work, const std::vector<GpuSlice>& used) {
  const uint64_t rows = groups.rows;
  const uint64_t slices = std::clamp<uint64_t>((work + mostSliceWork_ - 1) / mostSliceWork_, 1, rows);
  const uint64_t full = mostSliceWork_ / 4;
  for (uint64_t slice = 0; slice < slices; ++slice) {
    for (const GpuSlice& buffer : used) open().hold(buffer);
    open().dispatch(
        shader, constants, groups.columns,
        {static_cast<uint32_t>(rows * slice / slices), static_cast<uint32_t>(rows * (slice + 1) / slices)});
    recordedWork_ += work / slices + full / kMostDispatches;
    if (recordedWork_ >= full) flush();
  }
}

void CommandStream::flush() {
  if (!recording_) return;
  recording_->submit();
  const std::unique_ptr<Submission> earlier = std::exchange(inFlight_, std::move(recording_));
  if (earlier) earlier->wait(cancellation_);
  cancellation_.throwIfFired();
  recordedWork_ = 0;
}

}  // namespace karat
