// The scan's vector kernels for one row: RGBA -> channel planes and ink -> edge and thin. A lane is a pixel.
#if defined(KARAT_ORACLE_SCAN_ROWS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef KARAT_ORACLE_SCAN_ROWS_INL_H_
#undef KARAT_ORACLE_SCAN_ROWS_INL_H_
#else
#define KARAT_ORACLE_SCAN_ROWS_INL_H_
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <cstring>

#include "oracle/scan/measure.h"

HWY_BEFORE_NAMESPACE();
namespace karat::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using ByteTag = hn::ScalableTag<uint8_t>;
using WordTag = hn::Repartition<uint16_t, ByteTag>;
using Bytes = hn::Vec<ByteTag>;
using Words = hn::Vec<WordTag>;

constexpr ByteTag kBytes;
constexpr WordTag kWords;
constexpr size_t kLanes = hn::MaxLanes(kBytes);
constexpr size_t kCacheLineBytes = 64;

// What contrast.h asks for.
using Level = Bytes;
using WideLevel = Words;
HWY_INLINE Level level(uint number) { return hn::Set(kBytes, static_cast<uint8_t>(number)); }
HWY_INLINE WideLevel wideLevel(uint number) { return hn::Set(kWords, static_cast<uint16_t>(number)); }
HWY_INLINE Level lesser(Level a, Level b) { return hn::Min(a, b); }
HWY_INLINE Level greater(Level a, Level b) { return hn::Max(a, b); }
HWY_INLINE Level over(Level a, Level b) { return hn::SaturatedSub(a, b); }
HWY_INLINE Level halvedUp(Level a) { return hn::AverageRound(a, level(0)); }
HWY_INLINE Level ifZero(Level test, Level yes, Level no) {
  return hn::IfThenElse(hn::Eq(test, level(0)), yes, no);
}
#define CONTRAST_FN HWY_INLINE
#include "kernel/pixel/contrast.h"
#undef CONTRAST_FN

HWY_INLINE bool allZero(Bytes v) { return hn::AllTrue(kBytes, hn::Eq(v, hn::Zero(kBytes))); }
HWY_INLINE Words evenBytes(Bytes v) { return hn::And(hn::BitCast(kWords, v), hn::Set(kWords, 0xff)); }
HWY_INLINE Words oddBytes(Bytes v) { return hn::ShiftRight<8>(hn::BitCast(kWords, v)); }

HWY_INLINE Bytes premultiply(Bytes channel, Bytes alpha) {
  const auto scaled = [](Words c, Words a) HWY_ATTR {
    return hn::MulHigh(hn::Add(hn::Mul(c, a), hn::Set(kWords, 128)), hn::Set(kWords, 257));
  };
  return hn::BitCast(kBytes, hn::Or(scaled(evenBytes(channel), evenBytes(alpha)),
                                    hn::ShiftLeft<8>(scaled(oddBytes(channel), oddBytes(alpha)))));
}

// A row's planes lie `pitch` bytes apart, each with a vector's room before and after it. Past the frame's
// width, the channels repeat the last pixel and the other planes are zero.
struct RowLayout {
  static constexpr size_t kInkPlane = 4;  // after red, green, blue and alpha
  static constexpr size_t kPlanes = 5;

  size_t width;
  size_t whole = width / kLanes * kLanes;  // the columns that fill vectors
  size_t padded = (width + kLanes - 1) / kLanes * kLanes;
  // An odd count of cache lines, so that one column of many rows does not crowd one cache set.
  size_t pitch = ((padded + 63) / 64 + 2) * 64 | 64;

  void clearPadding(uint8_t* plane) const {
    if (width != padded) hn::StoreU(hn::Zero(kBytes), kBytes, plane + width);
  }
};

// Writes the channel and ink planes. Says whether every pixel is opaque.
inline bool splitRow(const RowLayout layout, const InkRule rule, const uint8_t* HWY_RESTRICT pixels,
                     uint8_t* HWY_RESTRICT planes) {
  bool opaque = true;
  const auto split = [&](const uint8_t* from, uint8_t* to) HWY_ATTR __attribute__((always_inline)) {
    Bytes channels[4];
    hn::LoadInterleaved4(kBytes, from, channels[0], channels[1], channels[2], channels[3]);
    if (!hn::AllTrue(kBytes, hn::Eq(channels[3], hn::Set(kBytes, 255)))) {
      opaque = false;
      for (size_t c = 0; c < 3; ++c) channels[c] = premultiply(channels[c], channels[3]);
    }
    Bytes ink = hn::Zero(kBytes);
    for (size_t c = 0; c < 4; ++c) {
      hn::Store(channels[c], kBytes, to + c * layout.pitch);
      ink = hn::Max(ink, levelsApart(channels[c], hn::Set(kBytes, rule.background[c])));
    }
    hn::Store(ink, kBytes, to + RowLayout::kInkPlane * layout.pitch);
  };
  for (size_t x = 0; x < layout.whole; x += kLanes) split(pixels + 4 * x, planes + x);
  if (layout.whole != layout.padded) {
    uint8_t tail[4 * kLanes];
    for (size_t i = 0; i < kLanes; ++i) {
      std::memcpy(tail + 4 * i, pixels + 4 * std::min(layout.whole + i, layout.width - 1), 4);
    }
    split(tail, planes + layout.whole);
  }
  for (size_t c = 0; c < 4; ++c) {
    uint8_t* plane = planes + c * layout.pitch;
    std::memset(plane - kThinReach, plane[0], kThinReach);
    std::memset(plane + layout.padded, plane[layout.padded - 1], kThinReach);
  }
  layout.clearPadding(planes + RowLayout::kInkPlane * layout.pitch);
  return opaque;
}

// The split rows that one row's edge and thin planes depend on.
struct RowNeighbours {
  const uint8_t* farAbove;
  const uint8_t* above;
  const uint8_t* here;
  const uint8_t* below;
  const uint8_t* farBelow;
};

// With three channels, alpha is taken to be constant. `upcoming` is a row of RGBA that is brought into the
// cache meanwhile: a large frame is seldom there, and waiting for it would take as long as filtering it.
template <size_t kChannels>
void filterRow(const RowLayout layout, const InkRule rule, const RowNeighbours rows, const uint8_t* upcoming,
               uint8_t* HWY_RESTRICT edges, uint8_t* HWY_RESTRICT thins) {
  const Bytes uncapped = hn::Set(kBytes, rule.gapsAreNotLines ? 0 : 255);
  for (size_t x = 0; x < layout.padded; x += kLanes) {
    constexpr int kToSecondLevel = 2;
    for (size_t line = 0; line < 4 * kLanes && x < layout.whole; line += kCacheLineBytes)
      __builtin_prefetch(upcoming + 4 * x + line, 0, kToSecondLevel);
    const size_t inkAt = RowLayout::kInkPlane * layout.pitch + x;
    const Bytes cap = hn::Or(hn::Load(kBytes, rows.here + inkAt), uncapped);
    Bytes thin = level(0);
    Contrast contrast{thin, thin, thin};
    if (!allZero(
            hn::Or3(cap, hn::LoadU(kBytes, rows.here + inkAt + 1), hn::Load(kBytes, rows.below + inkAt)))) {
      for (size_t c = 0; c < kChannels; ++c) {
        const size_t at = c * layout.pitch + x;
        const uint8_t* here = rows.here + at;
        contrast = withChannel(contrast, hn::Load(kBytes, here),
                               {hn::LoadU(kBytes, here - 2), hn::LoadU(kBytes, here - 1),
                                hn::LoadU(kBytes, here + 1), hn::LoadU(kBytes, here + 2)},
                               {hn::Load(kBytes, rows.farAbove + at), hn::Load(kBytes, rows.above + at),
                                hn::Load(kBytes, rows.below + at), hn::Load(kBytes, rows.farBelow + at)});
      }
      thin = thinOf(contrast, cap);
    }
    hn::Store(contrast.edge, kBytes, edges + x);
    hn::Store(thin, kBytes, thins + x);
  }
  layout.clearPadding(edges);
  layout.clearPadding(thins);
}

}  // namespace karat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
