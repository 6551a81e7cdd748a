#include "kernel/text/stamps.h"

#include <cmath>

namespace karat {
namespace {

constexpr int kSlotBits = 14;
constexpr size_t kMostStamps = size_t{1} << (kSlotBits - 1);
constexpr size_t kArenaBytes = size_t{8} << 20;
// More than the fine mask and one phase of the largest stamp.
constexpr size_t kArenaReserve = size_t{1} << 20;
constexpr size_t kMostTracedShapes = 256;

// The mean of each four bytes, for eight pixels.
auto meansOfFours(const uint8_t* fine) {
  using Halves = uint16_t __attribute__((vector_size(16)));
  const auto pairs = [](const uint8_t* bytes) {
    const auto both = loadVector<Halves>(bytes);
    return (both & 0xff) + (both >> 8);
  };
  const Halves left = pairs(fine);
  const Halves right = pairs(fine + sizeof(Halves));
  return (__builtin_shufflevector(left, right, 0, 2, 4, 6, 8, 10, 12, 14) +
          __builtin_shufflevector(left, right, 1, 3, 5, 7, 9, 11, 13, 15) + 2) >>
         2;
}

}  // namespace

void StampCache::beginFrame(uint64_t frame) {
  if (std::exchange(frame_, frame) != frame) forget();
}

void StampCache::forget() {
  if (arena_.empty()) arena_ = Buffer<uint8_t>(kArenaBytes);
  slots_.assign(size_t{1} << kSlotBits, 0);
  stamps_.clear();
  used_ = 0;
}

uint8_t* StampCache::take(size_t bytes) { return arena_.data() + std::exchange(used_, used_ + bytes); }

inline size_t StampCache::slotOf(const Key& key) {
  constexpr uint64_t kMixer = 0x9e3779b97f4a7c15;
  const auto style =
      std::bit_cast<uint64_t>(key.scaleX + 3 * key.scaleY + 1000 * key.reach + 100 * key.quartersDown);
  return (std::bit_cast<uintptr_t>(key.glyph) ^ style ^ style >> 32) * kMixer >> (64 - kSlotBits);
}

inline StampCache::Stamp& StampCache::find(const Key& key) {
  size_t slot = slotOf(key);
  for (; slots_[slot] != 0; slot = (slot + 1) % (size_t{1} << kSlotBits)) {
    if (Stamp& known = stamps_[slots_[slot] - 1]; known.key == key) return known;
  }
  stamps_.push_back(rasterise(key));
  slots_[slot] = static_cast<uint16_t>(stamps_.size());
  return stamps_.back();
}

CoverageMask StampCache::stamp(const Glyph& glyph, double scaleX, double scaleY, double reach,
                               Quarters origin) {
  if (stamps_.size() == kMostStamps || used_ > kArenaBytes - kArenaReserve) forget();
  Stamp& stamp = find({&glyph, scaleX, scaleY, reach, origin.y & 3});
  const int phase = origin.x & (kStampPhases - 1);
  if (!stamp.phases[phase]) stamp.phases[phase] = shifted(stamp, phase);
  const int x = origin.x >> 2;
  const int y = origin.y >> 2;
  const PixelRect& area = stamp.area;
  return {stamp.phases[phase], stamp.stride, {x + area.left, y + area.top, x + area.right, y + area.bottom}};
}

StampCache::Stamp StampCache::rasterise(Key key) {
  const Affine pixelFromEm{{key.scaleX, 0}, {0, key.scaleY}, {0, 0.25 * key.quartersDown}};
  const Box inEms = key.glyph->box.grown({key.reach, key.reach});
  Box box;
  box.include(pixelFromEm(inEms.low));
  box.include(pixelFromEm(inEms.high));
  const PixelRect area{static_cast<int>(std::floor(box.low.x)), static_cast<int>(std::floor(box.low.y)),
                       static_cast<int>(std::ceil(box.high.x + 0.75)),
                       static_cast<int>(std::ceil(box.high.y))};
  const int stride = (area.width() + 15) & -16;

  CoverageMask fine{nullptr, 0, {0, 0, kStampPhases * (stride + 4), (area.height() + 3) & -4}};
  fine.stride = static_cast<size_t>(fine.area.width());
  const size_t fineBytes = fine.stride * static_cast<size_t>(fine.area.height());
  fine.bytes = take(fineBytes);
  std::memset(fine.bytes, 0, fineBytes);

  if (!tracing_ || tracing_->shapes().size() > kMostTracedShapes) tracing_.emplace();
  const size_t earlier = tracing_->shapes().size();
  const Affine fineFromEm = Affine::scaling(kStampPhases, 1) *
                            Affine::translation({1.0 - area.left, -1.0 * area.top}) * pixelFromEm;
  tracing_->trace(key.glyph->outline, fineFromEm, key.reach, fine.area, {});
  for (const Shape& shape : tracing_->shapes().subspan(earlier)) tracing_->unite(shape, fine);
  return {key, area, static_cast<size_t>(stride), fine};
}

uint8_t* StampCache::shifted(const Stamp& stamp, int phase) {
  using EightBytes = uint8_t __attribute__((vector_size(8)));
  const size_t stride = stamp.stride;
  const int rows = stamp.area.height();
  uint8_t* const bytes = take(stride * static_cast<size_t>(rows));
  for (int y = 0; y < rows; ++y) {
    const uint8_t* const fine = stamp.fine.at(kStampPhases - phase, y);
    for (size_t x = 0; x < stride; x += sizeof(EightBytes)) {
      const auto means = __builtin_convertvector(meansOfFours(fine + kStampPhases * x), EightBytes);
      std::memcpy(bytes + y * stride + x, &means, sizeof means);
    }
  }
  return bytes;
}

}  // namespace karat
