#include "oracle/compare/row_kernels.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "oracle/compare/row_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace karat::HWY_NAMESPACE {
namespace {

// Rows are taken in pieces this long: equal ones are skipped, and 8-bit sums over one fit 32 bits.
constexpr size_t kStretch = 128;

// A pixel is one word, and nothing branches, so that the compiler turns the loop into vector code.
template <typename Word>
void measureIntegers(bool premultiplied, double toleratedDelta, const uint8_t* HWY_RESTRICT expected,
                     const uint8_t* HWY_RESTRICT actual, Mark* HWY_RESTRICT marks, size_t count,
                     Tally& tally) {
  using Signed = std::make_signed_t<Word>;
  constexpr int kBits = 2 * sizeof(Word);
  constexpr Word kFull = (Word{1} << kBits) - 1;
  const Word visibleBits = premultiplied ? ~Word{0} : kFull << 3 * kBits;
  const auto tolerated = static_cast<Signed>(toleratedDelta);
  Signed changed = 0, alphaChanged = 0, rise = 0, fall = 0, sum = 0, squares = 0;
  for (size_t x = 0; x < count; ++x) {
    Word a = 0, b = 0;
    std::memcpy(&a, expected + x * sizeof a, sizeof a);
    std::memcpy(&b, actual + x * sizeof b, sizeof b);
    const auto mark = static_cast<Word>(marks[x]);
    const Word compared = -Word{mark == 0} & -Word{((a | b) & visibleBits) != 0};
    a &= compared;
    b &= compared;
    Signed up = 0, down = 0;
    for (int shift = 0; shift < 4 * kBits; shift += kBits) {
      const Signed delta = static_cast<Signed>(b >> shift & kFull) - static_cast<Signed>(a >> shift & kFull);
      up = delta > up ? delta : up;
      down = -delta > down ? -delta : down;
      sum += delta < 0 ? -delta : delta;
      squares += delta * delta;
    }
    rise = up > rise ? up : rise;
    fall = down > fall ? down : fall;
    changed += a != b;
    alphaChanged += (a ^ b) >> 3 * kBits != 0;
    const Word over = (up > down ? up : down) > tolerated;
    marks[x] = static_cast<Mark>(mark | ((static_cast<Word>(Mark::Tolerated) + over) & -Word{a != b}));
  }
  tally += {.changed = static_cast<uint64_t>(changed),
            .alphaChanged = static_cast<uint64_t>(alphaChanged),
            .largestRise = static_cast<double>(rise),
            .largestFall = static_cast<double>(fall),
            .deltaSum = static_cast<double>(sum),
            .squaredDeltaSum = static_cast<double>(squares)};
}

Mark measureFloatPixel(bool premultiplied, double toleratedDelta, const std::array<float, 4>& a,
                       const std::array<float, 4>& b, Tally& tally) {
  if (a == b || (!premultiplied && a[3] == 0 && b[3] == 0)) return Mark::Same;
  double largest = 0;
  bool offScale = false;
  bool notANumber = false;
  for (size_t channel = 0; channel < 4; ++channel) {
    if (a[channel] == b[channel]) continue;
    const double delta = double{b[channel]} - a[channel];
    notANumber |= std::isnan(delta);
    offScale |= !(a[channel] >= 0 && a[channel] <= 1 && b[channel] >= 0 && b[channel] <= 1);
    largest = std::max(largest, std::abs(delta));
    // The statistics stay finite, so that they still say something about the other pixels.
    if (!std::isfinite(delta)) continue;
    tally.largestRise = std::max(tally.largestRise, delta);
    tally.largestFall = std::max(tally.largestFall, -delta);
    tally.deltaSum += std::abs(delta);
    tally.squaredDeltaSum += delta * delta;
  }
  ++tally.changed;
  tally.alphaChanged += a[3] != b[3];
  tally.notANumber += notANumber;
  if (largest <= toleratedDelta && !notANumber) return Mark::Tolerated;
  tally.offScale += offScale;
  return offScale ? Mark::OffScale : Mark::Differs;
}

bool measureRow(Depth depth, double toleratedDelta, const uint8_t* expected, const uint8_t* actual,
                std::span<Mark> marks, Tally& tally) {
  const uint64_t changedBefore = tally.changed;
  const size_t size = bytesPerPixel(depth.format);
  if (depth.format == PixelFormat::RgbaFloat) {
    // Equal bytes prove nothing here, since NaN never matches.
    for (size_t x = 0; x < marks.size(); ++x) {
      std::array<float, 4> a, b;
      std::memcpy(a.data(), expected + x * size, sizeof a);
      std::memcpy(b.data(), actual + x * size, sizeof b);
      if (marks[x] == Mark::Same)
        marks[x] = measureFloatPixel(depth.premultiplied, toleratedDelta, a, b, tally);
    }
  } else if (std::memcmp(expected, actual, marks.size() * size) != 0) {
    const auto measure = size == 4 ? measureIntegers<uint32_t> : measureIntegers<uint64_t>;
    for (size_t x = 0; x < marks.size(); x += kStretch) {
      const size_t count = std::min(kStretch, marks.size() - x);
      if (std::memcmp(expected + x * size, actual + x * size, count * size) == 0) continue;
      measure(depth.premultiplied, toleratedDelta, expected + x * size, actual + x * size, &marks[x], count,
              tally);
    }
  }
  return tally.changed != changedBefore;
}

void shadeRow(const uint8_t* HWY_RESTRICT rgba, std::span<uint8_t> shades) {
  uint8_t* HWY_RESTRICT out = shades.data();
  for (size_t x = 0, count = shades.size(); x < count; ++x) {
    uint32_t pixel = 0;
    std::memcpy(&pixel, rgba + 4 * x, sizeof pixel);
    // (R + 2G + B) / 4 is near enough to luma for a backdrop.
    const auto darkness =
        static_cast<uint16_t>(255 - (((pixel & 255) + (pixel >> 7 & 510) + (pixel >> 16 & 255)) >> 2));
    out[x] = static_cast<uint16_t>(darkness * static_cast<uint16_t>(pixel >> 24)) / (65536 / kShades);
  }
}

}  // namespace
}  // namespace karat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace karat {

HWY_EXPORT(measureRow);
HWY_EXPORT(shadeRow);

bool measureRow(Depth depth, double toleratedDelta, const uint8_t* expected, const uint8_t* actual,
                std::span<Mark> marks, Tally& tally) {
  return HWY_DYNAMIC_DISPATCH(measureRow)(depth, toleratedDelta, expected, actual, marks, tally);
}

void shadeRow(const uint8_t* rgba, std::span<uint8_t> shades) {
  HWY_DYNAMIC_DISPATCH(shadeRow)(rgba, shades);
}

}  // namespace karat
#endif
