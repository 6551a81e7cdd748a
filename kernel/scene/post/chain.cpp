// Steps that need only their own pixel are gathered into one effect pass, which runs when a filter or the
// frame needs its result. So bloom, exposure, a tone curve and a dither together write the full frame only
// once.
#include "kernel/scene/post/chain.h"

#include <array>
#include <bit>

namespace karat {
namespace {

constexpr int kBloomLevels = 5;

// A target that holds the frame at a coarser spacing.
struct Coarse {
  uint32_t target = 0;
  int32_t stepX = 1;  // in the frame's pixels
  int32_t stepY = 1;
};

// The steps of an effect pass so far.
class PendingEffect {
 public:
  PendingEffect& then(const EffectStep& step) {
    steps_.push_back(step);
    return *this;
  }

  PendingEffect& then(EffectStep step, const Coarse& input) {
    step.reads = input.stepX == 1 && input.stepY == 1 ? kReadsInPlace : kReadsEnlarged;
    step.source = static_cast<uint>(inputs_.size());
    step.spacing[0] = 1.0F / static_cast<float>(input.stepX);
    step.spacing[1] = 1.0F / static_cast<float>(input.stepY);
    inputs_.push_back(input.target);
    return then(step);
  }

  size_t size() const { return steps_.size(); }

  uint32_t run(PassList& passes, const Target& target, uint32_t samples = 1) const {
    // A chain holds only a few targets at once, and each is within its own limit.
    passes.liveBytes = 0;
    return passes.addEffect(steps_, inputs_, target, samples);
  }

 private:
  std::vector<EffectStep> steps_;
  std::vector<uint32_t> inputs_;
};

class ChainBuilder {
 public:
  ChainBuilder(const Finish& finish, bool opaque, PassList& passes)
      : finish_(finish), opaque_(opaque), passes_(passes) {}

  void build(uint32_t drawn) {
    startFrom({drawn});
    for (const PostStage& stage : finish_.stages) add(stage);

    const TargetFormat format = finish_.frame.format;
    const bool shorts = format == TargetFormat::Rgba16;
    if (finish_.drawn().format == TargetFormat::Half && format != TargetFormat::Half)
      pending_.then({.kind = kEncodeStep, .values = {shorts ? 1.0F : 0.0F}});
    if (finish_.ditherSeed)
      pending_.then(
          {.kind = kDitherStep, .seed = *finish_.ditherSeed, .values = {shorts ? 1.0F / 257 : 1.0F}});
    pending_.run(passes_, finish_.frame);
  }

 private:
  // A filter's weights add up to 1 only within rounding, which must not make an opaque frame translucent.
  void startFrom(const Coarse& picture) {
    pending_ = {};
    pending_.then({.kind = kTakeStep, .values = {opaque_ ? 1.0F : 0.0F}}, picture);
  }

  Target floatsAt(uint32_t step) const {
    return {(finish_.frame.width + step - 1) / step, (finish_.frame.height + step - 1) / step,
            TargetFormat::Float};
  }

  void add(const PostStage& stage) {
    if (stage.step.kind == kBrightStep) return addBloom(stage);
    if (stage.step.kind != kTakeStep && stage.step.kind != kSharpenStep) {
      pending_.then(stage.step);
      return;
    }
    const uint32_t sharp = pending_.run(passes_, floatsAt(1));
    const Coarse soft = blurred(sharp, stage.sigma);
    startFrom(stage.step.kind == kTakeStep ? soft : Coarse{sharp});
    if (stage.step.kind == kSharpenStep) pending_.then(stage.step, soft);
  }

  uint32_t filtered(uint32_t source, Point sigma, int32_t stepX, int32_t stepY) {
    const Target input = passes_.target(source);
    passes_.liveBytes = 0;
    const uint32_t halfway =
        passes_.addFilter(source, planMirroredAxis(sigma.y, input.height, stepY, passes_.side()), true);
    return passes_.addFilter(halfway, planMirroredAxis(sigma.x, input.width, stepX, passes_.side()), false);
  }

  Coarse blurred(uint32_t source, Point sigma) {
    // Enlarging adds a little blur of its own.
    const auto own = [](double whole, int32_t step) {
      return step == 1 ? whole : std::sqrt(whole * whole - step * step / 6.0);
    };
    const int32_t stepX = blurStep(sigma.x);
    const int32_t stepY = blurStep(sigma.y);
    return {filtered(source, {own(sigma.x, stepX), own(sigma.y, stepY)}, stepX, stepY), stepX, stepY};
  }

  // Each level of the pyramid is blurred from the one before, at half its size once its blur allows. They are
  // then summed from the coarsest up, and every enlargement on the way smooths what came before it.
  void addBloom(const PostStage& stage) {
    // The bright pass repeats the pending steps, which for a few is cheaper than storing their result.
    if (pending_.size() > 3)
      startFrom({pending_.run(passes_, {finish_.frame.width, finish_.frame.height, TargetFormat::Half})});

    double sigma = stage.sigma.x / (1 << (kBloomLevels - 1));
    int32_t step = sigma < 2 ? 1 : 2;
    EffectStep bright = stage.step;
    bright.values[3] /= kBloomLevels;
    uint32_t target = PendingEffect(pending_).then(bright).run(passes_, floatsAt(step), step);

    std::array<Coarse, kBloomLevels> levels;
    double variance = (step * step - 1) / 12.0;
    for (int level = 0; level < kBloomLevels; ++level, sigma *= 2) {
      const int32_t ratio =
          level == 0
              ? std::max(static_cast<int32_t>(std::bit_floor(static_cast<uint32_t>(blurStep(sigma)))) / step,
                         1)
          : sigma >= 2.4 * step ? 2
                                : 1;
      // The enlargements on the way up will add 1/6 of the square of each spacing, and those halve.
      const double spacing = step * ratio;
      const double wanted = sigma * sigma - (spacing * spacing - 1) * 2 / 9;
      const double added = std::sqrt(wanted - variance) / step;
      target = filtered(target, {added, added}, ratio, ratio);
      step *= ratio;
      variance = wanted;
      levels[level] = {target, step, step};
    }

    for (int level = kBloomLevels - 2; level >= 0; --level) {
      const int32_t ratio = levels[level + 1].stepX / levels[level].stepX;
      levels[level].target = PendingEffect()
                                 .then({.kind = kSumStep}, {levels[level].target})
                                 .then({.kind = kSumStep}, {levels[level + 1].target, ratio, ratio})
                                 .run(passes_, passes_.target(levels[level].target));
    }
    pending_.then({.kind = kGlowStep}, levels[0]);
  }

  const Finish& finish_;
  bool opaque_;
  PassList& passes_;
  PendingEffect pending_;
};

}  // namespace

void addPostPasses(const Finish& finish, uint32_t drawn, bool opaque, PassList& passes) {
  if (finish.stages.empty() && finish.drawn().format == finish.frame.format) return;
  ChainBuilder(finish, opaque, passes).build(drawn);
}

}  // namespace karat
