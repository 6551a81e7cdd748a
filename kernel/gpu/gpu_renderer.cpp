// Work is split three ways, and never dropped: a target into bands of rows, a band's shapes into runs, and a
// run's lists into rounds. Between them a pixel travels as floats, so the splits leave no trace.
#include "kernel/gpu/gpu_renderer.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "kernel/draw/binning.h"
#include "kernel/gpu/submission.h"

namespace karat {
namespace {

constexpr size_t kMostEntriesPerRun = size_t{1} << 23;
constexpr uint64_t kPixelsPerCell = uint64_t{1} << 2 * kCellShift;
// A submission ends once it has a quarter of a slice's work, or this many dispatches.
constexpr uint64_t kMostDispatches = 128;
constexpr size_t kTargetSlabBytes = size_t{16} << 20;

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

uint32_t longestList(const Bins& bins) {
  uint32_t longest = 1;
  for (size_t cell = 1; cell < bins.starts.size(); ++cell) {
    longest = std::max(longest, bins.starts[cell] - bins.starts[cell - 1]);
  }
  return longest;
}

uint32_t groupsIn(uint32_t pixels) { return (pixels + kGroupSide - 1) / kGroupSide; }

Shader shaderFor(const Pass& pass) {
  if (pass.deep) return Shader::Deep;
  return pass.plain ? Shader::Plain : Shader::Rich;
}

uint flagsFor(TargetFormat format) {
  switch (format) {
    case TargetFormat::Rgba8:
      return 0;
    case TargetFormat::Half:
      return kWritesHalves;
    case TargetFormat::Rgba16:
      return kWritesShorts;
    default:
      return kWritesFloats | (format == TargetFormat::LinearFloat ? kWritesLinearLight : 0);
  }
}

class GpuFrame final : public PendingFrame {
 public:
  GpuFrame(Device& device, const GpuOptions& options, const DrawList& list, Cancellation cancellation)
      : device_(device),
        queue_(device.borrowQueue()),
        mostBufferBytes_(std::min(options.mostBufferBytes, device.mostBoundBytes())),
        mostSliceWork_(options.mostSliceWork),
        list_(list),
        cancellation_(std::move(cancellation)),
        targets_(device, Placement::Device, kTargetSlabBytes) {
    ladders_ = open().upload(bytesOf(list.ladders));
    side_ = open().upload(*list.side);
    output_ = runPasses<GpuSlice>(list, [&](const Pass& pass, const std::vector<GpuSlice>& filled) {
      cancellation_.throwIfFired();
      const Target& target = list.targets[pass.target];
      GpuSlice pixels = &pass == &list.passes.back()
                            ? GpuSlice{device.borrowBuffer(Placement::Host, target.bytes())}
                            : targets_.take(target.bytes());
      std::vector<GpuSlice> inputs;
      for (const uint32_t input : pass.inputs) inputs.push_back(filled[input]);
      if (pass.filter) {
        filterPass(pass, inputs[0], pixels);
      } else {
        pass.effect ? effectPass(pass, inputs, pixels) : drawPass(pass, inputs, pixels);
      }
      return pixels;
    });
    if (recording_) submit();
  }

  Frame wait() override {
    withGpuErrors([&] { inFlight_->wait(cancellation_); });
    // The frame keeps the mapped buffer, because copying it out would take as long as reading it back.
    const Target& target = list_.targets[list_.passes.back().target];
    return {target.width,
            target.height,
            target.pixelFormat(),
            {{output_.buffer, output_.mapped()}, target.bytes()}};
  }

 private:
  struct Band {
    const Pass& pass;
    const std::vector<GpuSlice>& inputs;
    const GpuSlice& pixels;  // of the whole target
    Grid grid;
    GpuSlice carried;
  };

  static size_t carriedBytesOf(const Pass& pass) {
    return sizeof(float) *
           (kCarriedWords + kCarriedWordsPerLayer * pass.layers + (pass.deep ? kCarriedDepthWords : 0));
  }

  Submission& open() {
    if (!recording_) recording_ = std::make_unique<Submission>(device_, *queue_);
    return *recording_;
  }

  // The device has the next submission before it finishes this one, and the host then prepares a third.
  void submit() {
    recording_->submit();
    const std::unique_ptr<Submission> earlier = std::exchange(inFlight_, std::move(recording_));
    if (earlier) earlier->wait(cancellation_);
    cancellation_.throwIfFired();
    recordedWork_ = 0;
  }

  // One dispatch, in slices of rows if it is long. Small ones share a submission, because each of those costs
  // a round trip to the device. `work` counts pixels shaded and bytes held, and `used` is all that it
  // touches.
  template <typename Dispatch>
  void launch(Shader shader, const Dispatch& dispatch, uint64_t work, const std::vector<GpuSlice>& used) {
    const uint64_t rows = groupsIn(dispatch.rows);
    const uint64_t slices = std::clamp<uint64_t>((work + mostSliceWork_ - 1) / mostSliceWork_, 1, rows);
    const uint64_t full = mostSliceWork_ / 4;
    for (uint64_t slice = 0; slice < slices; ++slice) {
      for (const GpuSlice& buffer : used) open().hold(buffer);
      open().dispatch(
          shader, dispatch,
          {static_cast<uint32_t>(rows * slice / slices), static_cast<uint32_t>(rows * (slice + 1) / slices)});
      recordedWork_ += work / slices + full / kMostDispatches;
      if (recordedWork_ >= full) submit();
    }
  }

  void filterPass(const Pass& pass, const GpuSlice& input, const GpuSlice& pixels) {
    const Filter& filter = *pass.filter;
    const Target& source = list_.targets[pass.inputs[0]];
    const Target& target = list_.targets[pass.target];
    const uint32_t length = filter.vertical ? source.height : source.width;
    const auto period = static_cast<int32_t>(2 * length);
    launch(Shader::Filter,
           FilterDispatch{.source = input.address(),
                          .weights = side_.address() + filter.weights * kSideUnit,
                          .pixels = pixels.address(),
                          .width = target.width,
                          .rows = target.height,
                          .sourceWidth = source.width,
                          .sourceLength = length,
                          .vertical = filter.vertical,
                          .first = filter.mirrors ? filter.first % period + period : filter.first,
                          .step = filter.step,
                          .taps = filter.taps,
                          .mirrors = filter.mirrors},
           pass.work + target.bytes(), {input, side_, pixels});
  }

  // Shaders are slow to write to host memory, so what is bound for there is copied from the device's own.
  GpuSlice onDevice(const GpuSlice& pixels, size_t bytes) {
    return pixels.buffer->placement == Placement::Host
               ? GpuSlice{device_.borrowBuffer(Placement::Device, bytes)}
               : pixels;
  }

  void effectPass(const Pass& pass, const std::vector<GpuSlice>& inputs, const GpuSlice& pixels) {
    const Target& target = list_.targets[pass.target];
    std::vector<EffectInput> described;
    for (size_t i = 0; i < inputs.size(); ++i) {
      const Target& input = list_.targets[pass.inputs[i]];
      described.push_back(
          {inputs[i].address(), input.width, input.height, input.format == TargetFormat::Half});
    }
    const GpuSlice shaded = onDevice(pixels, target.bytes());
    const GpuSlice table = open().upload(std::as_bytes(std::span(described)));
    std::vector<GpuSlice> used = inputs;
    used.insert(used.end(), {side_, table, shaded});
    launch(Shader::Effect,
           EffectDispatch{.steps = side_.address() + pass.effect->steps * kSideUnit,
                          .inputs = table.address(),
                          .pixels = shaded.address(),
                          .width = target.width,
                          .rows = target.height,
                          .stepCount = pass.effect->count,
                          .inputCount = static_cast<uint>(inputs.size()),
                          .samples = pass.samples,
                          .flags = flagsFor(target.format)},
           pass.work + target.bytes(), used);
    if (shaded.buffer != pixels.buffer) open().readBack(shaded, pixels, 0, target.bytes());
  }

  void drawPass(const Pass& pass, const std::vector<GpuSlice>& inputs, const GpuSlice& pixels) {
    const PixelRect whole = canvasOf(pass, list_.targets[pass.target]);
    const size_t rowsThatFit = mostBufferBytes_ / (whole.width() * carriedBytesOf(pass));
    const auto rows = static_cast<int32_t>(std::max<size_t>(rowsThatFit / kGroupSide, 1) * kGroupSide);
    for (int32_t top = whole.top; top < whole.bottom; top += rows) {
      Band band{
          pass, inputs, pixels, {intersect(whole, {whole.left, top, whole.right, top + rows}), kCellShift}};
      drawRun(band, pass.shapes);
    }
  }

  void drawRun(Band& band, IndexRange run) {
    cancellation_.throwIfFired();
    const std::span shapes(list_.shapes.data() + run.begin, run.size());
    size_t mostEntries = std::min(mostBufferBytes_ / sizeof(uint32_t), kMostEntriesPerRun);
    // A long pass's work may all lie in a few rows, so it is sliced by its shapes.
    if (band.pass.work > mostSliceWork_)
      mostEntries = std::min<size_t>(mostEntries, mostSliceWork_ / kPixelsPerCell);
    // One shape cannot be halved, but it is in each cell at most once.
    if (run.size() <= 1) mostEntries = band.grid.cellCount();
    if (shapes.size_bytes() <= mostBufferBytes_) {
      if (const auto bins = binShapes(shapes, band.grid, mostEntries, cancellation_))
        return drawBinned(band, run, *bins);
    }
    const uint32_t middle = run.begin + run.size() / 2;
    drawRun(band, {run.begin, middle});
    drawRun(band, {middle, run.end});
  }

  void drawBinned(Band& band, IndexRange run, const Bins& bins) {
    const Pass& pass = band.pass;
    const Target& target = list_.targets[pass.target];
    const PixelRect region = band.grid.region;
    const size_t pixelCount = static_cast<size_t>(region.width()) * region.height();
    const size_t rowBytes = target.width * target.pixelBytes();
    const size_t offset = rowBytes * ((region.top - target.top) / pass.samples);
    const size_t bytes = rowBytes * (region.height() / pass.samples);
    const bool resumes = run.begin != pass.shapes.begin;
    const bool finishes = run.end == pass.shapes.end;
    const uint32_t perRound = pass.plain ? kPlainEntriesPerRound : kRichEntriesPerRound;
    const uint32_t rounds = (longestList(bins) + perRound - 1) / perRound;

    if (!resumes && (rounds > 1 || !finishes))
      band.carried = targets_.take(pixelCount * carriedBytesOf(pass));
    const GpuSlice shaded = onDevice(band.pixels, bytes);
    const bool readsBack = shaded.buffer != band.pixels.buffer;
    std::vector<DeviceAddress> inputs;
    for (const GpuSlice& input : band.inputs) inputs.push_back(input.address());
    const GpuSlice shapes =
        open().upload(bytesOf(list_.shapes).subspan(run.begin * sizeof(Shape), run.size() * sizeof(Shape)));
    const GpuSlice starts = open().upload(bytesOf(bins.starts));
    const GpuSlice entries = open().upload(bytesOf(bins.entries));
    const GpuSlice table = open().upload(std::as_bytes(std::span(inputs)));
    std::vector<GpuSlice> used = band.inputs;
    used.insert(used.end(), {shapes, starts, entries, table, ladders_, side_, band.carried, shaded});

    ShadeDispatch dispatch{.shapes = shapes.address(),
                           .starts = starts.address(),
                           .entries = entries.address(),
                           .ladders = ladders_.address(),
                           .side = side_.address(),
                           .inputs = table.address(),
                           .carried = band.carried.address(),
                           .pixels = shaded.address() + (readsBack ? 0 : offset),
                           .left = static_cast<uint>(region.left),
                           .top = static_cast<uint>(region.top),
                           .width = static_cast<uint>(region.width()),
                           .rows = static_cast<uint>(region.height()),
                           .background = pass.background,
                           .layers = pass.layers,
                           .flags = flagsFor(target.format) | (pass.linear ? kBlendsLinearLight : 0) |
                                    (resumes ? kResumes : 0) | (finishes ? kFinishes : 0),
                           .lights = list_.lights,
                           .sampleShift = static_cast<uint>(std::countr_zero(pass.samples))};
    const uint64_t work =
        std::min(pass.work, bins.entries.size() * kPixelsPerCell) + bytes + run.size() * sizeof(Shape);
    for (; dispatch.round < rounds; ++dispatch.round) launch(shaderFor(pass), dispatch, work / rounds, used);
    if (finishes && readsBack) open().readBack(shaded, band.pixels, offset, bytes);
  }

  Device& device_;
  std::shared_ptr<GpuQueue> queue_;
  size_t mostBufferBytes_;
  uint64_t mostSliceWork_;
  const DrawList& list_;
  const Cancellation cancellation_;
  Arena targets_;
  uint64_t recordedWork_ = 0;
  GpuSlice ladders_;
  GpuSlice side_;
  GpuSlice output_;
  std::unique_ptr<Submission> recording_;
  std::unique_ptr<Submission> inFlight_;
};

class GpuRenderer final : public Renderer {
 public:
  GpuRenderer(std::shared_ptr<Device> device, GpuOptions options)
      : device_(std::move(device)), options_(std::move(options)) {}
  ~GpuRenderer() override { device_->drain(); }

  std::unique_ptr<PendingFrame> submit(const DrawList& list, const Cancellation& cancellation) override {
    return withGpuErrors([&] { return std::make_unique<GpuFrame>(*device_, options_, list, cancellation); });
  }

 private:
  std::shared_ptr<Device> device_;
  GpuOptions options_;
};

}  // namespace

std::unique_ptr<Renderer> makeGpuRenderer(std::shared_ptr<Device> device, const GpuOptions& options) {
  return std::make_unique<GpuRenderer>(std::move(device), options);
}

}  // namespace karat
