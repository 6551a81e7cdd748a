// Work is split three ways, and never dropped: a target into bands of rows, a band's shapes into runs, and a
// run's lists into rounds. Between them a pixel travels as floats, so the splits leave no trace.
#include "kernel/gpu/gpu_renderer.h"

#include <algorithm>

#include "kernel/draw/binning.h"
#include "kernel/gpu/batch.h"

namespace karat {
namespace {

constexpr size_t kCarriedBytes = kCarriedWords * sizeof(float);
// Keeps one submission short enough that cancelling is not held up.
constexpr size_t kMostEntriesPerBatch = size_t{1} << 23;

template <typename Work>
auto withGpuErrors(Work work) {
  try {
    return work();
  } catch (const vk::SystemError& error) {
    const bool memory = error.code() == vk::Result::eErrorOutOfDeviceMemory ||
                        error.code() == vk::Result::eErrorOutOfHostMemory ||
                        error.code() == vk::Result::eErrorTooManyObjects;
    throw GpuError(memory ? GpuError::Cause::OutOfMemory : GpuError::Cause::DeviceLost,
                   fmt::format("the GPU {} ({})", memory ? "ran out of memory" : "was lost", error.what()));
  }
}

template <typename T>
std::span<const std::byte> bytesOf(const Buffer<T>& buffer) {
  return std::as_bytes(std::span(buffer.data(), buffer.size()));
}

uint32_t roundsFor(const Bins& bins) {
  uint32_t longest = 1;
  for (size_t cell = 1; cell < bins.starts.size(); ++cell) {
    longest = std::max(longest, bins.starts[cell] - bins.starts[cell - 1]);
  }
  return (longest + kEntriesPerRound - 1) / kEntriesPerRound;
}

class GpuFrame final : public PendingFrame {
 public:
  GpuFrame(Device& device, size_t mostBufferBytes, const DrawList& list, const Cancellation& cancellation)
      : device_(device), mostBufferBytes_(mostBufferBytes), list_(list), cancellation_(cancellation) {
    for (const Pass& pass : list.passes) drawPass(pass);
  }

  Frame wait() override {
    withGpuErrors([&] { lastBatch_->wait(); });
    // The frame keeps the mapped buffer, because copying it out would take as long as reading it back.
    const Target& target = list_.targets[list_.passes.back().target];
    return {target.width, target.height, target.format, {{output_, output_->mapped}, target.bytes()}};
  }

 private:
  struct Band {
    const Pass& pass;
    Grid grid;
    Binding carried;
  };

  void drawPass(const Pass& pass) {
    const Target& target = list_.targets[pass.target];
    output_ = device_.borrowBuffer(Placement::Host, target.bytes());
    const size_t cellRows =
        std::max<size_t>(mostBufferBytes_ / (target.width * kCarriedBytes) >> kCellShift, 1);
    const auto rows = static_cast<int32_t>(std::min<size_t>(cellRows << kCellShift, target.height));
    const PixelRect whole = target.bounds();
    for (int32_t top = 0; top < whole.bottom; top += rows) {
      Band band{pass, {intersect(whole, {0, top, whole.right, top + rows}), kCellShift}};
      drawRun(band, pass.shapes);
    }
  }

  void drawRun(Band& band, IndexRange run) {
    cancellation_.throwIfFired();
    const std::span shapes(list_.shapes.data() + run.begin, run.size());
    // One shape cannot be halved, but it is in each cell at most once.
    const size_t mostEntries = run.size() > 1
                                   ? std::min(mostBufferBytes_ / sizeof(uint32_t), kMostEntriesPerBatch)
                                   : band.grid.cellCount();
    const std::optional<Bins> bins = shapes.size_bytes() <= mostBufferBytes_
                                         ? binShapes(shapes, band.grid, mostEntries, cancellation_)
                                         : std::nullopt;
    if (!bins) {
      const uint32_t middle = run.begin + run.size() / 2;
      drawRun(band, {run.begin, middle});
      return drawRun(band, {middle, run.end});
    }

    const PixelRect region = band.grid.region;
    Dispatch dispatch{.width = static_cast<uint>(region.width()),
                      .top = static_cast<uint>(region.top),
                      .rows = static_cast<uint>(region.height()),
                      .background = band.pass.background,
                      .resumes = run.begin != band.pass.shapes.begin,
                      .finishes = run.end == band.pass.shapes.end};
    const size_t pixelCount = size_t{dispatch.width} * dispatch.rows;
    const uint32_t rounds = roundsFor(*bins);

    auto batch = std::make_unique<Batch>(device_);
    if (!dispatch.resumes)
      band.carried = batch->scratch(rounds > 1 || !dispatch.finishes ? pixelCount * kCarriedBytes : 0);
    const Binding pixels = batch->scratch(pixelCount * sizeof(uint32_t));
    batch->bind({batch->upload(std::as_bytes(shapes)), batch->upload(bytesOf(list_.ladders)),
                 batch->upload(bytesOf(bins->starts)), batch->upload(bytesOf(bins->entries)), band.carried,
                 pixels});
    for (; dispatch.round < rounds; ++dispatch.round) batch->dispatch(dispatch);
    if (dispatch.finishes)
      batch->readBack(pixels, output_, size_t{dispatch.top} * dispatch.width * sizeof(uint32_t));

    // The host has prepared this batch while the device worked on the one before.
    if (lastBatch_) lastBatch_->wait();
    lastBatch_ = std::move(batch);
    lastBatch_->submit();
  }

  Device& device_;
  size_t mostBufferBytes_;
  const DrawList& list_;
  const Cancellation& cancellation_;  // used only while submitting
  std::shared_ptr<GpuBuffer> output_;
  std::unique_ptr<Batch> lastBatch_;
};

class GpuRenderer final : public Renderer {
 public:
  GpuRenderer(std::shared_ptr<Device> device, size_t mostBufferBytes)
      : device_(std::move(device)), mostBufferBytes_(std::min(mostBufferBytes, device_->mostBoundBytes())) {}

  std::unique_ptr<PendingFrame> submit(const DrawList& list, const Cancellation& cancellation) override {
    return withGpuErrors(
        [&] { return std::make_unique<GpuFrame>(*device_, mostBufferBytes_, list, cancellation); });
  }

 private:
  std::shared_ptr<Device> device_;
  size_t mostBufferBytes_;
};

}  // namespace

std::unique_ptr<Renderer> makeGpuRenderer(std::shared_ptr<Device> device, size_t mostBufferBytes) {
  return std::make_unique<GpuRenderer>(std::move(device), mostBufferBytes);
}

}  // namespace karat
