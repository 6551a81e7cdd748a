#include "kernel/scene/blur.h"

#include <cmath>
#include <numeric>

#include "kernel/base/portable_math.h"

namespace karat {
namespace {

// Under this, a neighbour's weight is too small to change a byte.
constexpr double kLeastSigma = 0.25;

int32_t radiusFor(double sigma) {
  return sigma < kLeastSigma ? 0 : static_cast<int32_t>(std::ceil(kBlurReach * sigma));
}

std::vector<float> gaussianWeights(double variance, int32_t taps) {
  std::vector<double> curve;
  for (int32_t tap = 0; tap < taps; ++tap) {
    const double offset = tap - 0.5 * (taps - 1);
    curve.push_back(portable::exp(-0.5 * offset * offset / variance));
  }
  const double total = std::accumulate(curve.begin(), curve.end(), 0.0);
  std::vector<float> weights(curve.size());
  std::ranges::transform(curve, weights.begin(),
                         [&](double value) { return static_cast<float>(value / total); });
  return weights;
}

}  // namespace

// With four samples a sigma, bilinear sampling stays within a level.
int32_t blurStep(double sigma) { return std::max(static_cast<int32_t>(sigma / 4), 1); }

double blurMargin(double sigma) { return radiusFor(sigma) + blurStep(sigma) + 2; }

BlurAxis planBlurAxis(double sigma, Interval content, Interval visible, SideWriter& side) {
  const int32_t radius = radiusFor(sigma);
  if (radius == 0)
    return {std::nullopt, static_cast<uint32_t>(content.end - content.begin),
            static_cast<double>(content.begin)};

  const int32_t step = blurStep(sigma);
  const int32_t first = std::max(content.begin - radius, visible.begin);
  const int32_t last = std::min(content.end + radius, visible.end) - 1;
  if (last < first) return {};
  // Samples are counted from the content, so that a clip does not move them.
  const int32_t grid = content.begin - radius;
  const int32_t firstSample = grid + (first - grid) / step * step;

  // Bilinear sampling adds a little blur of its own.
  const std::vector<float> weights = gaussianWeights(sigma * sigma - (step * step - 1) / 6.0, 2 * radius + 1);
  return {Filter{.first = firstSample - radius - content.begin,
                 .step = static_cast<uint32_t>(step),
                 .taps = static_cast<uint32_t>(weights.size()),
                 .weights = side.write<float>(weights)},
          static_cast<uint32_t>((last - firstSample + step - 1) / step + 1), firstSample + 0.5 - 0.5 * step,
          static_cast<double>(step)};
}

BlurAxis planMirroredAxis(double sigma, uint32_t length, int32_t step, SideWriter& side) {
  const int32_t radius = radiusFor(sigma);
  if (radius == 0) return {std::nullopt, length};
  const std::vector<float> weights = gaussianWeights(sigma * sigma, 2 * radius + 2 - step % 2);
  const auto taps = static_cast<int32_t>(weights.size());
  return {Filter{.first = (step - taps) / 2,
                 .step = static_cast<uint32_t>(step),
                 .taps = static_cast<uint32_t>(taps),
                 .weights = side.write<float>(weights),
                 .mirrors = true},
          (length + step - 1) / step, 0, static_cast<double>(step)};
}

BlurAxis planShrinkingAxis(int32_t length, int32_t factor, SideWriter& side) {
  if (factor == 1) return {};
  const auto taps = static_cast<uint32_t>(factor);
  const std::vector<float> weights(taps, 1.0F / static_cast<float>(taps));
  return {Filter{.step = taps, .taps = taps, .weights = side.write<float>(weights)},
          static_cast<uint32_t>(length / factor)};
}

}  // namespace karat
