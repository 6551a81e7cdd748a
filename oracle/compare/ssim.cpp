// Structural similarity (Wang, Bovik, Sheikh and Simoncelli, 2004), with the paper's 11x11 Gaussian window
// and constants. It is averaged over red, green and blue, since on luma alone a change of hue could hide.
#include <algorithm>

#include "oracle/compare/score.h"

namespace karat {
namespace {

constexpr uint32_t kSsimRadius = 5;

Plane dissimilarity(const OpaqueTile& expected, const OpaqueTile& actual) {
  constexpr float kLuminanceFloor = 0.01F * 255 * 0.01F * 255;
  constexpr float kContrastFloor = 0.03F * 255 * 0.03F * 255;
  // Centring the samples keeps their squares small, and so the variances accurate.
  constexpr float kMiddle = 128;
  static const Taps window = normalised(gaussianTaps(1.5, kSsimRadius));

  Plane errors{expected.width - 2 * kSsimRadius, expected.height - 2 * kSsimRadius};
  std::ranges::fill(errors.values, 0.0F);
  for (size_t channel = 0; channel < 3; ++channel) {
    const auto localMean = [&](auto of) {
      Plane plane{expected.width, expected.height};
      std::ranges::transform(expected.channels[channel], actual.channels[channel], plane.values.begin(),
                             [&](float a, float b) { return of(a - kMiddle, b - kMiddle); });
      return blur(plane, window, kSsimRadius);
    };
    // In terms of the pictures' sum and difference, equal neighbourhoods give exactly 1.
    const Plane sum = localMean([](float a, float b) { return a + b; });
    const Plane difference = localMean([](float a, float b) { return a - b; });
    const Plane squaredSum = localMean([](float a, float b) { return (a + b) * (a + b); });
    const Plane squaredDifference = localMean([](float a, float b) { return (a - b) * (a - b); });
    for (size_t i = 0; i < errors.size(); ++i) {
      const auto likeness = [](float shared, float apart) { return (shared - apart) / (shared + apart); };
      const float brightness = sum[i] + 2 * kMiddle;
      const float shift = difference[i] * difference[i];
      const float luminance = likeness(brightness * brightness + 2 * kLuminanceFloor, shift);
      const float structure = likeness(squaredSum[i] - sum[i] * sum[i] + 2 * kContrastFloor,
                                       std::max(squaredDifference[i] - shift, 0.0F));
      errors[i] += (1 - luminance * structure) / 3;
    }
  }
  return errors;
}

}  // namespace

const ScoreMetric kDissimilarity{kSsimRadius, dissimilarity};

}  // namespace karat
