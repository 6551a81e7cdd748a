#include "kernel/scene/post/finish.h"

#include <bit>
#include <numbers>

#include "kernel/base/portable_math.h"
#include "kernel/scene/offscreen.h"
#include "kernel/scene/pass_list.h"
#include "kernel/scene/viewport.h"

namespace karat {
namespace {

// With so few steps, these keep a chain from lifting a denormal, which processors may flush, into view.
constexpr double kMostStops = 32;
constexpr double kMostPostGain = 16;

// In an effect's colours.
constexpr double kWhiteLevel = 255;

// Neighbouring seeds must give unrelated noise.
uint32_t scrambledSeed(uint64_t seed) {
  return static_cast<uint32_t>((seed + 1) * 0x9e3779b97f4a7c15U >> 32);
}

TargetFormat frameFormatOf(const v1::View& view) {
  if (!v1::PixelFormat_IsValid(view.format()))
    fail(ErrorCode::BadInput, "view.format: is not a pixel format");
  if (view.format() == v1::RGBA8) return TargetFormat::Rgba8;
  return view.format() == v1::RGBA16 ? TargetFormat::Rgba16 : TargetFormat::Half;
}

class PostReader {
 public:
  PostReader(Finish& finish, double scale, double time) : finish_(finish), scale_(scale), time_(time) {}

  void read(const v1::PostStep& step) {
    if (finish_.ditherSeed) fail(ErrorCode::BadInput, ": comes after a dither, which must be the last step");
    switch (step.kind_case()) {
      case v1::PostStep::kBlur:
        return within("blur", step.blur());
      case v1::PostStep::kBloom:
        return within("bloom", step.bloom());
      case v1::PostStep::kExposure:
        return readExposure(step.exposure());
      case v1::PostStep::kToneMap:
        return readToneMap(step.tone_map());
      case v1::PostStep::kVignette:
        return within("vignette", step.vignette());
      case v1::PostStep::kSharpen:
        return within("sharpen", step.sharpen());
      case v1::PostStep::kGrain:
        return within("grain", step.grain());
      case v1::PostStep::kDither:
        finish_.ditherSeed = scrambledSeed(~uint64_t{step.dither().seed()});
        return;
      case v1::PostStep::KIND_NOT_SET:
        fail(ErrorCode::BadInput,
             ": is empty; give it blur, bloom, exposure, toneMap, vignette, sharpen, grain or dither");
    }
  }

 private:
  template <typename Kind>
  void within(const char* field, const Kind& kind) {
    under([&] { return field; }, [&] { readKind(kind); });
  }

  void add(uint kind, std::initializer_list<double> values, Point sigma = {}, uint32_t seed = 0) {
    PostStage& stage = finish_.stages.emplace_back(PostStage{{.kind = kind, .seed = seed}, sigma});
    std::ranges::transform(values, stage.step.values, paintValue);
  }

  double inPixels(const char* field, double sigma) const {
    const double pixels = checkedSize(field, sigma) * scale_;
    if (pixels > kMostSigma)
      fail(ErrorCode::OverLimit, "{}: comes to {:.6g} px, over the limit of {} px", field, pixels,
           kMostSigma);
    return pixels;
  }

  void readKind(const v1::PostStep::Blur& blur) {
    if (blur.sigma().empty()) fail(ErrorCode::BadInput, "sigma: is required");
    const Point sigma = readSigma(blur.sigma());
    const Point pixels{inPixels("sigma", sigma.x), inPixels("sigma", sigma.y)};
    if (std::max(pixels.x, pixels.y) > 0) add(kTakeStep, {}, pixels);
  }

  void readKind(const v1::PostStep::Bloom& bloom) {
    const double threshold =
        kWhiteLevel * (bloom.has_threshold() ? checkedSize("threshold", bloom.threshold(), kMostIntensity)
                       : finish_.hdr         ? 1
                                             : 0.5);
    const double knee = threshold * (bloom.has_knee() ? checkedShare("knee", bloom.knee()) : 0.5);
    const double strength =
        bloom.has_strength() ? checkedSize("strength", bloom.strength(), kMostPostGain) : 0.6;
    const double radius = inPixels("radius", bloom.has_radius() ? bloom.radius() : 40);
    if (strength > 0)
      add(kBrightStep, {threshold, knee, knee > 1e-6 ? 0.25 / knee : 0, strength}, {radius, radius});
  }

  void readExposure(double stops) {
    stops_ += std::abs(checkedCoordinate("exposure", stops));
    if (stops_ > kMostStops) {
      fail(ErrorCode::OverLimit, "exposure: takes the chain over the limit of {} stops, up and down together",
           kMostStops);
    }
    if (stops != 0) add(kExposureStep, {portable::exp(stops * std::numbers::ln2)});
  }

  void readToneMap(v1::PostStep::ToneMap curve) {
    if (!v1::PostStep::ToneMap_IsValid(curve)) fail(ErrorCode::BadInput, "toneMap: is not a tone curve");
    if (curve == v1::PostStep::NONE) return;
    add(curve == v1::PostStep::REINHARD ? kReinhardStep
        : curve == v1::PostStep::ACES   ? kAcesStep
                                        : kAgxStep,
        {});
  }

  void readKind(const v1::PostStep::Vignette& vignette) {
    const double amount = vignette.has_amount() ? checkedShare("amount", vignette.amount()) : 0.5;
    const double start = vignette.has_start() ? checkedShare("start", vignette.start()) : 0.3;
    if (amount == 0 || start == 1) return;
    add(kVignetteStep, {2.0 / finish_.frame.width, 2.0 / finish_.frame.height, start / (1 - start),
                        1 / (std::numbers::sqrt2 * (1 - start)), amount});
  }

  void readKind(const v1::PostStep::Sharpen& sharpen) {
    const double amount = sharpen.has_amount() ? checkedSize("amount", sharpen.amount(), kMostPostGain) : 0.5;
    const double sigma = inPixels("sigma", sharpen.has_sigma() ? sharpen.sigma() : 1);
    if (amount > 0 && sigma > 0) add(kSharpenStep, {amount}, {sigma, sigma});
  }

  void readKind(const v1::PostStep::Grain& grain) {
    // The step's noise has a deviation of 1 / sqrt(6), and light moves about twice as fast as its root.
    const double strength =
        2 * std::sqrt(6.0) * (grain.has_amount() ? checkedShare("amount", grain.amount()) : 0.02);
    // Adding zero gives the time -0 the grain of 0.
    const auto time = std::bit_cast<uint64_t>(grain.animated() ? time_ + 0.0 : 0.0);
    if (strength > 0)
      add(kGrainStep, {strength}, {}, scrambledSeed(grain.seed() + scrambledSeed(time ^ time >> 32)));
  }

  Finish& finish_;
  double scale_;
  double time_;
  double stops_ = 0;
};

uint32_t readSamples(const v1::Scene& scene, const Target& frame) {
  const uint32_t samples = std::max(scene.supersample(), 1U);
  if (samples > 8 || !std::has_single_bit(samples))
    fail(ErrorCode::BadInput, "supersample: is {}, but must be 1, 2, 4 or 8", samples);
  if (const uint32_t side = std::max(frame.width, frame.height) * samples; side > kMostSampledSide) {
    fail(ErrorCode::OverLimit, "supersample: gives the frame {} samples a side, over the limit of {}", side,
         kMostSampledSide);
  }
  return samples;
}

// The largest that it needs, so that a frame too large is refused before anything is lowered.
void checkTargetSize(const Finish& finish) {
  Target largest = finish.frame.pixelBytes() > finish.drawn().pixelBytes() ? finish.frame : finish.drawn();
  const auto filtersAll = [](const PostStage& stage) {
    return stage.step.kind == kTakeStep || stage.step.kind == kSharpenStep;
  };
  if (std::ranges::any_of(finish.stages, filtersAll)) largest.format = TargetFormat::Float;
  if (largest.bytes() <= kMostTargetBytes) return;
  fail(ErrorCode::OverLimit, "{}: needs {} bytes a pixel, which at {}x{} px is over the limit of {} MiB",
       !finish.stages.empty() || finish.ditherSeed ? "post"
       : finish.hdr                                ? "hdr"
                                                   : "view.format",
       largest.pixelBytes(), largest.width, largest.height, kMostTargetBytes >> 20);
}

}  // namespace

Target Finish::drawn() const {
  if (hdr || !stages.empty() || frame.format == TargetFormat::Half)
    return {frame.width, frame.height, TargetFormat::Half};
  const bool direct = frame.format == TargetFormat::Rgba8 && !ditherSeed;
  return {frame.width, frame.height, direct ? TargetFormat::Rgba8 : TargetFormat::Float};
}

uint64_t Finish::bytes() const {
  if (stages.empty()) return frame.bytes() + (drawn().format == frame.format ? 0 : drawn().bytes());
  const bool filters =
      std::ranges::any_of(stages, [](const PostStage& stage) { return dot(stage.sigma, stage.sigma) > 0; });
  const Target floats{frame.width, frame.height, TargetFormat::Float};
  return frame.bytes() + drawn().bytes() + (filters ? 2 * floats.bytes() : 0);
}

Finish readFinish(const v1::Scene& scene, const v1::View& view) {
  const Viewport viewport = viewportOf(scene, view);
  Finish finish{.hdr = scene.hdr(),
                .samples = readSamples(scene, viewport.target),
                .frame = {viewport.target.width, viewport.target.height, frameFormatOf(view)}};
  if (scene.post_size() > kMostPostSteps)
    fail(ErrorCode::OverLimit, "post: has {} steps, over the limit of {}", scene.post_size(), kMostPostSteps);
  PostReader reader(finish, viewport.scale, view.time());
  for (int index = 0; index < scene.post_size(); ++index)
    under([&] { return fmt::format("post[{}]", index); }, [&] { reader.read(scene.post(index)); });
  // Half floats show no bands to hide.
  if (finish.frame.format == TargetFormat::Half) finish.ditherSeed.reset();
  checkTargetSize(finish);
  return finish;
}

}  // namespace karat
