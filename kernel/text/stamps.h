// The coverage of small upright glyphs, kept for reuse within a frame. A glyph is rasterised once, four times
// as wide as it is drawn; areas add up, so sums of four columns give it exactly at each quarter of a pixel.
// A stamp depends only on what is asked for, never on what the cache holds.
#pragma once

#include <array>
#include <optional>

#include "kernel/text/font.h"
#include "kernel/text/tracing.h"

namespace karat {

inline constexpr int kStampPhases = 4;
// In pixels. The glyph's box, with its reach, must lie this close to its origin.
inline constexpr double kFurthestStampInk = 160;

// A place on the canvas, in quarters of a pixel.
struct Quarters {
  int x;
  int y;
};

class StampCache {
 public:
  // Forgets everything, unless it is the same frame as before.
  void beginFrame(uint64_t frame);

  // The scales are pixels for each em, and the reach is in ems. The mask lasts until the next call.
  CoverageMask stamp(const Glyph& glyph, double scaleX, double scaleY, double reach, Quarters origin);

 private:
  struct Key {
    const Glyph* glyph;
    double scaleX;
    double scaleY;
    double reach;
    int quartersDown;

    bool operator==(const Key&) const = default;
  };

  struct Stamp {
    Key key;
    PixelRect area;  // about the origin, with room to move right by up to a pixel
    size_t stride;
    CoverageMask fine;  // its first pixel is a blank one before the area's
    std::array<uint8_t*, kStampPhases> phases{};
  };

  static size_t slotOf(const Key& key);
  Stamp& find(const Key& key);
  Stamp rasterise(Key key);
  uint8_t* shifted(const Stamp& stamp, int phase);
  uint8_t* take(size_t bytes);
  void forget();

  uint64_t frame_ = 0;
  std::vector<uint16_t> slots_;  // open addressing; 1 more than an index into `stamps_`
  std::vector<Stamp> stamps_;
  Buffer<uint8_t> arena_;
  size_t used_ = 0;
  std::optional<Tracing> tracing_;
};

}  // namespace karat
