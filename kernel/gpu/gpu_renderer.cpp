// Work is split three ways, and never dropped: a target into bands of rows, a band's shapes into runs, and a
// run's lists into rounds. Between them a pixel travels as floats, so the splits leave no trace.
#include "kernel/gpu/gpu_renderer.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "kernel/gpu/device_bins.h"

namespace karat {
namespace {

constexpr size_t kMostEntriesPerRun = size_t{1} << 23;
constexpr uint64_t kPixelsPerCell = uint64_t{1} << 2 * kCellShift;
// Fewer are binned by the host in less time than two dispatches take.
constexpr uint32_t kFewestShapesToBinOnDevice = 64;
// A real GPU has no limit on loops, and takes this many rounds' entries in a fraction of a second even if
// they all fall on one pixel.
constexpr uint32_t kRoundsAtOnceOnHardware = 512;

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
  GpuFrame(Device& device, const GpuOptions& options, const DrawList& list,
           const std::optional<InkRule>& rule, Cancellation cancellation)
      : stream_(device, options.mostSliceWork, std::move(cancellation)),
        mostBufferBytes_(
            std::min({options.mostBufferBytes, device.mostBoundBytes(), sizeof(Shape) << kEntryIndexBits})),
        mostSliceWork_(options.mostSliceWork),
        roundsAtOnce_(device.isSoftware() ? 1 : kRoundsAtOnceOnHardware),
        list_(list),
        ladders_(stream_.upload(bytesOf(list.ladders))),
        side_(stream_.upload(*list.side)) {
    output_ = runPasses<GpuSlice>(list, [&](const Pass& pass, const std::vector<GpuSlice>& filled) {
      stream_.cancellation().throwIfFired();
      const Target& target = list.targets[pass.target];
      const bool last = &pass == &list.passes.back();
      GpuSlice pixels = last ? GpuSlice{device.borrowBuffer(Placement::Host, target.bytes())}
                             : stream_.take(target.bytes());
      if (last && rule && target.format == TargetFormat::Rgba8 && !pass.filter &&
          target.bytes() <= mostBufferBytes_)
        twin_ = stream_.take(target.bytes());
      std::vector<GpuSlice> inputs;
      for (const uint32_t input : pass.inputs) inputs.push_back(filled[input]);
      if (pass.filter) {
        filterPass(pass, inputs[0], pixels);
      } else {
        pass.effect ? effectPass(pass, inputs, pixels) : drawPass(pass, inputs, pixels);
      }
      return pixels;
    });
    if (rule && twin_.buffer) tally(device, *rule);
    stream_.flush();
  }

  Frame wait() override {
    withGpuErrors([&] { stream_.wait(); });
    // The frame keeps the mapped buffer, because copying it out would take longer than drawing it.
    const Target& target = list_.targets[list_.passes.back().target];
    return {target.width,
            target.height,
            target.pixelFormat(),
            {{output_.buffer, output_.mapped()}, target.bytes()}};
  }

  // After wait().
  std::optional<Tallies> takeTallies() { return std::move(tallies_); }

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

  uint32_t entriesPerRound(const Pass& pass) const {
    return roundsAtOnce_ * (pass.plain ? kPlainEntriesPerRound : kRichEntriesPerRound);
  }

  uint flagsOf(const Target& target) const {
    return flagsFor(target.format) | (twin_.buffer ? kWritesTwin : 0);
  }

  void tally(Device& device, const InkRule& rule) {
    const Target& frame = list_.targets[list_.passes.back().target];
    Tallies& tallies = tallies_.emplace(Tallies{frame.width, frame.height, rule});
    const size_t words = size_t{kTallyWords} * tallies.columns() * tallies.rows();
    const GpuSlice records{device.borrowBuffer(Placement::Host, words * sizeof(uint32_t))};
    tallies.records = {{records.buffer, records.mapped()}, words};
    stream_.launch(Shader::Tally,
                   TallyDispatch{.pixels = twin_.address(),
                                 .records = records.address(),
                                 .width = frame.width,
                                 .height = frame.height,
                                 .columns = tallies.columns(),
                                 .background = std::bit_cast<uint>(rule.background),
                                 .threshold = rule.threshold,
                                 .gapsAreNotLines = rule.gapsAreNotLines},
                   {tallies.columns(), tallies.rows()}, frame.bytes(), {twin_, records});
  }

  void filterPass(const Pass& pass, const GpuSlice& input, const GpuSlice& pixels) {
    const Filter& filter = *pass.filter;
    const Target& source = list_.targets[pass.inputs[0]];
    const Target& target = list_.targets[pass.target];
    const uint32_t length = filter.vertical ? source.height : source.width;
    const auto period = static_cast<int32_t>(2 * length);
    stream_.launch(Shader::Filter,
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
                   CommandStream::Groups::overPixels(target.width, target.height), pass.work + target.bytes(),
                   {input, side_, pixels});
  }

  void effectPass(const Pass& pass, const std::vector<GpuSlice>& inputs, const GpuSlice& pixels) {
    const Target& target = list_.targets[pass.target];
    std::vector<EffectInput> described;
    for (size_t i = 0; i < inputs.size(); ++i) {
      const Target& input = list_.targets[pass.inputs[i]];
      described.push_back(
          {inputs[i].address(), input.width, input.height, input.format == TargetFormat::Half});
    }
    const GpuSlice table = stream_.upload(std::as_bytes(std::span(described)));
    std::vector<GpuSlice> used = inputs;
    used.insert(used.end(), {side_, table, pixels, twin_});
    stream_.launch(Shader::Effect,
                   EffectDispatch{.steps = side_.address() + pass.effect->steps * kSideUnit,
                                  .inputs = table.address(),
                                  .pixels = pixels.address(),
                                  .twin = twin_.address(),
                                  .width = target.width,
                                  .rows = target.height,
                                  .stepCount = pass.effect->count,
                                  .inputCount = static_cast<uint>(inputs.size()),
                                  .samples = pass.samples,
                                  .flags = flagsOf(target)},
                   CommandStream::Groups::overPixels(target.width, target.height), pass.work + target.bytes(),
                   used);
  }

  void drawPass(const Pass& pass, const std::vector<GpuSlice>& inputs, const GpuSlice& pixels) {
    const PixelRect whole = canvasOf(pass, list_.targets[pass.target]);
    const size_t rowsThatFit = mostBufferBytes_ / (whole.width() * carriedBytesOf(pass));
    const auto rows = static_cast<int32_t>(std::max<size_t>(rowsThatFit / kGroupHeight, 1) * kGroupHeight);
    for (int32_t top = whole.top; top < whole.bottom; top += rows) {
      Band band{
          pass, inputs, pixels, {intersect(whole, {whole.left, top, whole.right, top + rows}), kCellShift}};
      // The host must bin where it has to know the lists, to cut them into rounds or slices.
      const bool onDevice = pass.shapes.size() >= kFewestShapesToBinOnDevice && pass.work <= mostSliceWork_ &&
                            pass.shapes.size() <= entriesPerRound(pass);
      const std::optional<DeviceBins> bins =
          onDevice ? binOnDevice(stream_, shapesOf(pass.shapes), band.grid, mostBufferBytes_ / 2)
                   : std::nullopt;
      bins ? drawBinned(band, pass.shapes, *bins) : drawRun(band, pass.shapes);
    }
  }

  std::span<const Shape> shapesOf(IndexRange run) const {
    return {list_.shapes.data() + run.begin, run.size()};
  }

  void drawRun(Band& band, IndexRange run) {
    stream_.cancellation().throwIfFired();
    const std::span<const Shape> shapes = shapesOf(run);
    size_t mostEntries = std::min(mostBufferBytes_ / sizeof(uint32_t), kMostEntriesPerRun);
    // A long pass's work may all lie in a few rows, so it is sliced by its shapes.
    if (band.pass.work > mostSliceWork_)
      mostEntries = std::min<size_t>(mostEntries, mostSliceWork_ / kPixelsPerCell);
    // One shape cannot be halved, but it is in each cell at most once.
    if (run.size() <= 1) mostEntries = band.grid.cellCount();
    if (shapes.size_bytes() <= mostBufferBytes_) {
      if (const auto bins = binOnHost(stream_, shapes, band.grid, mostEntries))
        return drawBinned(band, run, *bins);
    }
    const uint32_t middle = run.begin + run.size() / 2;
    drawRun(band, {run.begin, middle});
    drawRun(band, {middle, run.end});
  }

  void drawBinned(Band& band, IndexRange run, const DeviceBins& bins) {
    const Pass& pass = band.pass;
    const Target& target = list_.targets[pass.target];
    const PixelRect region = band.grid.region;
    const size_t pixelCount = static_cast<size_t>(region.width()) * region.height();
    const size_t rowBytes = target.width * target.pixelBytes();
    const size_t offset = rowBytes * ((region.top - target.top) / pass.samples);
    const size_t bytes = rowBytes * (region.height() / pass.samples);
    const bool resumes = run.begin != pass.shapes.begin;
    const bool finishes = run.end == pass.shapes.end;
    const uint32_t perRound = entriesPerRound(pass);
    const uint32_t rounds = (bins.longestList + perRound - 1) / perRound;

    if (!resumes && (rounds > 1 || !finishes)) band.carried = stream_.take(pixelCount * carriedBytesOf(pass));
    std::vector<DeviceAddress> inputs;
    for (const GpuSlice& input : band.inputs) inputs.push_back(input.address());
    const GpuSlice table = stream_.upload(std::as_bytes(std::span(inputs)));
    std::vector<GpuSlice> used = band.inputs;
    used.insert(used.end(), {bins.shapes, bins.starts, bins.entries, table, ladders_, side_, band.carried,
                             band.pixels, twin_});

    ShadeDispatch dispatch{.shapes = bins.shapes.address(),
                           .starts = bins.starts.address(),
                           .ends = bins.ends.address(),
                           .entries = bins.entries.address(),
                           .ladders = ladders_.address(),
                           .side = side_.address(),
                           .inputs = table.address(),
                           .carried = band.carried.address(),
                           .pixels = band.pixels.address() + offset,
                           .twin = twin_.address() + offset,
                           .left = static_cast<uint>(region.left),
                           .top = static_cast<uint>(region.top),
                           .width = static_cast<uint>(region.width()),
                           .rows = static_cast<uint>(region.height()),
                           .entriesPerRound = perRound,
                           .background = pass.background,
                           .layers = pass.layers,
                           .flags = flagsOf(target) | (pass.linear ? kBlendsLinearLight : 0) |
                                    (resumes ? kResumes : 0) | (finishes ? kFinishes : 0),
                           .lights = list_.lights,
                           .sampleShift = static_cast<uint>(std::countr_zero(pass.samples))};
    const uint64_t work =
        std::min(pass.work, bins.entryCount * kPixelsPerCell) + bytes + run.size() * sizeof(Shape);
    for (; dispatch.firstEntry < bins.longestList; dispatch.firstEntry += perRound)
      stream_.launch(shaderFor(pass), dispatch,
                     CommandStream::Groups::overPixels(dispatch.width, dispatch.rows), work / rounds, used);
  }

  CommandStream stream_;
  size_t mostBufferBytes_;
  uint64_t mostSliceWork_;
  uint32_t roundsAtOnce_;
  const DrawList& list_;
  GpuSlice ladders_;
  GpuSlice side_;
  GpuSlice output_;
  // The frame again, if it is to be tallied: reading it back from the host would cross the bus twice.
  GpuSlice twin_;
  std::optional<Tallies> tallies_;
};

class GpuRenderer final : public Renderer {
 public:
  GpuRenderer(std::shared_ptr<Device> device, GpuOptions options)
      : device_(std::move(device)), options_(std::move(options)) {}
  ~GpuRenderer() override { device_->drain(); }

  std::unique_ptr<PendingFrame> submit(const DrawList& list, const Cancellation& cancellation) override {
    return withGpuErrors(
        [&] { return std::make_unique<GpuFrame>(*device_, options_, list, std::nullopt, cancellation); });
  }

  TalliedFrame drawAndTally(const DrawList& list, const std::optional<InkRule>& rule,
                            const Cancellation& cancellation) override {
    return withGpuErrors([&] {
      GpuFrame pending(*device_, options_, list, rule, cancellation);
      return TalliedFrame{pending.wait(), pending.takeTallies()};
    });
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
