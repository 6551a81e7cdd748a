#include "oracle/compare/diff_picture.h"

#include <algorithm>
#include <array>
#include <functional>

#include "kernel/image/png_filters.h"
#include "oracle/compare/row_kernels.h"

namespace karat {
namespace {

// The palette has a ramp of kShades entries for each mark, from the colour of white to the colour of black.
struct Ramp {
  uint32_t light;
  uint32_t dark;
};
constexpr std::array<Ramp, 6> kRamps{{
    {0xffffff, 0xb4b4b4},  // Same
    {0xcfe3ff, 0x84a8dc},  // Ignored
    {0xffb400, 0xffb400},  // Tolerated
    {0xff0000, 0xff0000},  // Differs
    {0xff0000, 0xff0000},  // OffScale
    {0xff00ff, 0xff00ff},  // Unmatched
}};

std::string diffPalette() {
  std::string palette;
  for (const Ramp& ramp : kRamps) {
    for (uint32_t shade = 0; shade < kShades; ++shade) {
      for (int shift = 16; shift >= 0; shift -= 8) {
        const uint32_t mixed =
            (ramp.light >> shift & 255) * (kShades - 1 - shade) + (ramp.dark >> shift & 255) * shade;
        palette += static_cast<char>(mixed / (kShades - 1));
      }
    }
  }
  return palette;
}

}  // namespace

DiffBand::DiffBand(const PicturePair& pair, uint32_t rows)
    : pair_(pair),
      width_(pair.outerWidth),
      filtered_(size_t{rows} * (1 + width_)),
      next_(filtered_.data()),
      entries_(1 + width_) {}

void DiffBand::addRow(uint32_t y, std::span<const Mark> marks) {
  *next_++ = static_cast<uint8_t>(PngFilter::Sub);
  const std::span entries(&entries_[1], width_);

  const uint32_t shared = y < pair_.height ? pair_.width : 0;
  if (shared > 0) shadeRow(pair_.expected.shown(y), entries.first(shared));
  std::ranges::fill(entries.subspan(shared), 0);
  std::ranges::transform(marks, entries, entries.begin(), [](Mark mark, uint8_t shade) {
    return static_cast<uint8_t>(static_cast<uint8_t>(mark) * kShades + (mark <= Mark::Ignored ? shade : 0));
  });
  next_ = std::transform(entries.begin(), entries.end(), entries_.data(), next_, std::minus());
}

std::string assembleDiff(const PicturePair& pair, std::span<const PngBand> bands) {
  const std::string palette = diffPalette();
  return assemblePng({pair.outerWidth, pair.outerHeight, PngColourType::Palette, 8, palette}, bands);
}

}  // namespace karat
