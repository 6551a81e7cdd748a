// A stretch of a row stays in the L1 cache while every step runs over it, so a chain of any length reads and
// writes memory once.
#include "kernel/cpu/effect.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernel/cpu/effect.cpp"
#include <hwy/foreach_target.h>

#include "kernel/cpu/pixel_row-inl.h"

HWY_BEFORE_NAMESPACE();
namespace karat::HWY_NAMESPACE {

#define PIXEL_FN HWY_INLINE
#define precise const
#include "kernel/pixel/transition.h"
#undef precise
#undef PIXEL_FN

class EffectRunner {
 public:
  HWY_INLINE explicit EffectRunner(const EffectJob& job)
      : job_(job),
        target_(job.list.targets[job.pass.target]),
        steps_(job.list.side->as<EffectStep>(job.pass.effect->steps), job.pass.effect->count) {}

  HWY_INLINE void runRow(int y) {
    const int samples = static_cast<int>(job_.pass.samples);
    const int width = static_cast<int>(target_.width);
    for (int left = 0; left < width; left += kStretch / samples) {
      const int count = std::min(kStretch / samples, width - left);
      for (int row = 0; row < samples; ++row)
        runSteps({left * samples, y * samples + row, count * samples}, rows_[row]);
      if (samples > 1) rows_[0].setToMeans(rows_[0], rows_[1], count);
      write({left, y, count});
    }
  }

 private:
  static constexpr int kStretch = 256;
  // An enlarged input is read a little past the last pixel that matters.
  using Row = PixelRow<kStretch + 48>;

  struct Stretch {
    int left;
    int y;
    int count;
  };

  static HWY_INLINE F centresFrom(int left) { return F(hn::Iota(kFloats, 0.5f)) + static_cast<float>(left); }

  HWY_INLINE const Target& inputOf(uint source) const { return job_.list.targets[job_.pass.inputs[source]]; }

  HWY_INLINE Source sourceOf(uint source) const {
    return {job_.inputs[source], inputOf(source).width, inputOf(source).height};
  }

  HWY_NOINLINE void runSteps(const Stretch stretch, Row& row) {
    for (int index = 0; index < stretch.count; index += kLanes) row.set(index, backgroundPixel(0));
    for (const EffectStep& step : steps_) {
      if (step.reads == kReadsInPlace) fetch(step.source, stretch, fetched_);
      if (step.reads == kReadsEnlarged) fetchEnlarged(step, stretch);
      step.reads == kReadsAnywhere ? roam(step, stretch, row) : apply(step, stretch, row);
    }
  }

  // The step is taken by value, so that stores to the row cannot alias it.
  HWY_NOINLINE void apply(const EffectStep step, const Stretch stretch, Row& row) const {
    const F y = static_cast<float>(stretch.y) + 0.5f;
    for (int index = 0; index < stretch.count; index += kLanes)
      row.set(index,
              applyStep(step, row.get(index), fetched_.get(index), centresFrom(stretch.left + index), y));
  }

  HWY_NOINLINE void roam(const EffectStep step, const Stretch stretch, Row& row) const {
    const Source first = sourceOf(step.source);
    const Source second = sourceOf(std::min<uint>(step.source + 1, job_.inputs.size() - 1));
    const F y = static_cast<float>(stretch.y) + 0.5f;
    for (int index = 0; index < stretch.count; index += kLanes) {
      row.set(index,
              applyRoamingStep(step, row.get(index), first, second, centresFrom(stretch.left + index), y));
    }
  }

  HWY_NOINLINE void fetch(uint source, const Stretch stretch, Row& row) const {
    const Target input = inputOf(source);
    const size_t pixelBytes = input.pixelBytes();
    const int width = static_cast<int>(input.width);
    const uint8_t* const pixels =
        job_.inputs[source] + std::min<size_t>(stretch.y, input.height - 1) * width * pixelBytes;
    alignas(64) uint8_t padded[16 * kLanes];
    for (int index = 0; index < stretch.count; index += kLanes) {
      const int x = stretch.left + index;
      const bool overhangs = x + kLanes > width;
      for (int lane = 0; HWY_UNLIKELY(overhangs) && lane < kLanes; ++lane)
        std::memcpy(padded + lane * pixelBytes, pixels + std::min(x + lane, width - 1) * pixelBytes,
                    pixelBytes);
      const uint8_t* const from = overhangs ? padded : pixels + x * pixelBytes;

      if (input.format == TargetFormat::Half) {
        WidePixel wide;
        hn::LoadInterleaved2(kUints, reinterpret_cast<const uint*>(from), wide.redGreen.raw,
                             wide.blueAlpha.raw);
        row.set(index, unpackHalves(wide));
      } else {
        Pixel pixel;
        hn::LoadInterleaved4(kFloats, reinterpret_cast<const float*>(from), pixel.red.raw, pixel.green.raw,
                             pixel.blue.raw, pixel.alpha.raw);
        row.set(index, pixel);
      }
    }
  }

  // A vector's pixels lie between no more than kLanes + 1 of the input's, so shuffles do the work of gathers.
  HWY_NOINLINE void fetchEnlarged(const EffectStep step, const Stretch stretch) {
    const Target input = inputOf(step.source);
    const F down = enlargedPosition(static_cast<float>(stretch.y) + 0.5f, step.spacing[1], input.height);
    const int top = static_cast<int>(hn::GetLane(down.raw));
    const int first = columnAt(stretch.left, step, input);
    const int count = columnAt(stretch.left + stretch.count - 1, step, input) + 2 - first;
    fetch(step.source, {first, top, count}, columns_);
    fetch(step.source, {first, top + 1, count}, fetched_);
    for (int index = 0; index < count; index += kLanes)
      columns_.set(index, interpolated(columns_.get(index), fetched_.get(index), down - floor(down)));

    for (int index = 0; index < stretch.count; index += kLanes) {
      const F across = enlargedPosition(centresFrom(stretch.left + index), step.spacing[0], input.width);
      const U column = toUint(across);
      const uint leftmost = hn::GetLane(column.raw);
      const U offsets = column - leftmost;
      const int start = static_cast<int>(leftmost) - first;
      fetched_.set(index, interpolated(columnsAt(start, offsets), columnsAt(start + 1, offsets),
                                       across - toFloat(column)));
    }
  }

  static HWY_INLINE int columnAt(int x, const EffectStep& step, const Target& input) {
    return static_cast<int>(hn::GetLane(enlargedPosition(centresFrom(x), step.spacing[0], input.width).raw));
  }

  HWY_INLINE Pixel columnsAt(int start, U offsets) const {
    const auto lanes = hn::IndicesFromVec(kFloats, hn::BitCast(kInts, offsets.raw));
    F channels[4];
    for (int channel = 0; channel < 4; ++channel)
      channels[channel] = hn::TableLookupLanes(hn::LoadU(kFloats, columns_.planes[channel] + start), lanes);
    return {channels[0], channels[1], channels[2], channels[3]};
  }

  HWY_NOINLINE void write(const Stretch stretch) const {
    const TargetFormat format = target_.format;
    const size_t pixelBytes = target_.pixelBytes();
    uint8_t* const out = job_.pixels + (size_t{target_.width} * stretch.y + stretch.left) * pixelBytes;
    alignas(64) uint8_t last[16 * kLanes];
    for (int index = 0; index < stretch.count; index += kLanes) {
      const bool overhangs = index + kLanes > stretch.count;
      storePixels(rows_[0].get(index), format, overhangs ? last : out + index * pixelBytes);
      if (overhangs) std::memcpy(out + index * pixelBytes, last, (stretch.count - index) * pixelBytes);
    }
  }

  Row rows_[2]{};
  Row fetched_{};
  Row columns_{};
  const EffectJob& job_;
  Target target_;
  std::span<const EffectStep> steps_;
};

void runEffectRowsForTarget(const EffectJob& job, size_t begin, size_t end) {
  EffectRunner runner(job);
  for (size_t y = begin; y < end; ++y) runner.runRow(static_cast<int>(y));
}

}  // namespace karat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace karat {

HWY_EXPORT(runEffectRowsForTarget);

void runEffectRows(const EffectJob& job, size_t begin, size_t end) {
  HWY_DYNAMIC_DISPATCH(runEffectRowsForTarget)(job, begin, end);
}

}  // namespace karat
#endif
