#include "oracle/compare/plane.h"

#include <cmath>
#include <numeric>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "oracle/compare/plane.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace karat::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Sums in the same order at every vector width, and never fuses, so that scores do not depend on the
// processor.
void weighLine(const float* in, size_t step, std::span<const float> taps, std::span<float> out) {
  const hn::ScalableTag<float> d;
  const size_t lanes = hn::Lanes(d);
  size_t x = 0;
  // Four sums at once hide the latency of adding.
  for (; x + 4 * lanes <= out.size(); x += 4 * lanes) {
    auto sum0 = hn::Zero(d), sum1 = sum0, sum2 = sum0, sum3 = sum0;
    for (size_t tap = 0; tap < taps.size(); ++tap) {
      const auto weight = hn::Set(d, taps[tap]);
      const float* at = in + x + tap * step;
      sum0 = hn::Add(sum0, hn::Mul(weight, hn::LoadU(d, at)));
      sum1 = hn::Add(sum1, hn::Mul(weight, hn::LoadU(d, at + lanes)));
      sum2 = hn::Add(sum2, hn::Mul(weight, hn::LoadU(d, at + 2 * lanes)));
      sum3 = hn::Add(sum3, hn::Mul(weight, hn::LoadU(d, at + 3 * lanes)));
    }
    hn::StoreU(sum0, d, &out[x]);
    hn::StoreU(sum1, d, &out[x + lanes]);
    hn::StoreU(sum2, d, &out[x + 2 * lanes]);
    hn::StoreU(sum3, d, &out[x + 3 * lanes]);
  }
  for (; x < out.size(); ++x) {
    float sum = 0;
    for (size_t tap = 0; tap < taps.size(); ++tap) sum += taps[tap] * in[x + tap * step];
    out[x] = sum;
  }
}

}  // namespace
}  // namespace karat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace karat {

HWY_EXPORT(weighLine);

Taps gaussianTaps(double sigma, int radius) {
  Taps taps;
  for (int x = -radius; x <= radius; ++x) taps.push_back(std::exp(-x * x / (2 * sigma * sigma)));
  return taps;
}

float sumOf(const Taps& taps) { return std::accumulate(taps.begin(), taps.end(), 0.0); }

Taps normalised(Taps taps) {
  const float sum = sumOf(taps);
  for (float& tap : taps) tap /= sum;
  return taps;
}

Plane filterAcross(const Plane& plane, const Taps& taps, size_t margin) {
  Plane result{plane.width - 2 * margin, plane.height};
  for (size_t y = 0; y < result.height; ++y) {
    const float* first = plane.values.data() + y * plane.width + margin - taps.size() / 2;
    HWY_DYNAMIC_DISPATCH(weighLine)(first, 1, taps, {&result[y * result.width], result.width});
  }
  return result;
}

Plane filterDown(const Plane& plane, const Taps& taps, size_t margin) {
  Plane result{plane.width, plane.height - 2 * margin};
  const float* first = plane.values.data() + (margin - taps.size() / 2) * plane.width;
  HWY_DYNAMIC_DISPATCH(weighLine)(first, plane.width, taps, result.values);
  return result;
}

}  // namespace karat
#endif
