// One tile's pixels, as floats that stay in the L1 cache while every shape is drawn on them.
//
// A tile is 8x8 blocks of 4x4 pixels. A square block wastes fewer lanes on a thin line or a small marker
// than a row would, and a set of blocks is one 64-bit word.
#if defined(KARAT_KERNEL_CPU_TILE_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef KARAT_KERNEL_CPU_TILE_INL_H_
#undef KARAT_KERNEL_CPU_TILE_INL_H_
#else
#define KARAT_KERNEL_CPU_TILE_INL_H_
#endif

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "kernel/cpu/tile_shader.h"
#include "kernel/cpu/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace karat::HWY_NAMESPACE {

inline constexpr int kBlockCount = 64;
inline constexpr Blocks kAllBlocks = ~Blocks{0};

// For a set that is not empty, which std::countr_zero could not be told.
HWY_INLINE int firstOf(Blocks blocks) { return static_cast<int>(hwy::Num0BitsBelowLS1Bit_Nonzero64(blocks)); }

// One vector's worth of a block.
struct Part {
  int block;
  int firstPixel;

  // In an array of one value for each of the tile's pixels.
  int index() const { return block * kBlockPixels + firstPixel; }
};

// GCC does not give a lambda the instruction set of the function around it.
#define KARAT_VECTOR_LAMBDA HWY_ATTR __attribute__((always_inline))

template <typename Visit>
HWY_INLINE void forEachPart(Blocks blocks, Visit visit) {
  for (; blocks != 0; blocks &= blocks - 1) {
    const int block = firstOf(blocks);
#pragma GCC unroll 4
    for (int first = 0; first < kBlockPixels; first += kLanes) visit(Part{block, first});
  }
}

// For loops whose body is so long that unrolling would only cost build time.
template <typename Visit>
HWY_INLINE void forEachPartRolled(Blocks blocks, Visit visit) {
  for (; blocks != 0; blocks &= blocks - 1) {
#pragma GCC unroll 1
    for (int first = 0; first < kBlockPixels; first += kLanes) visit(Part{firstOf(blocks), first});
  }
}

// Calls late(part, early(part)), with `early` running some blocks ahead. The processor overlaps the steps of
// a loop only as far as it can queue what waits, so a long chain of operations is best cut in two. `early`
// may also be asked about the last block of the tile, to no purpose.
template <typename Early, typename Late>
HWY_INLINE void forEachPartStaggered(Blocks blocks, Early early, Late late) {
  constexpr int kParts = kBlockPixels / kLanes;
  constexpr int kLead = kParts == 1 ? 2 : 1;
  if constexpr (kParts > 2) {
    return forEachPartRolled(blocks, [&](Part part) KARAT_VECTOR_LAMBDA { late(part, early(part)); });
  }
  if (blocks == 0) return;
  Blocks ahead = blocks;
  const auto nextAhead = [&]() KARAT_VECTOR_LAMBDA {
    return firstOf(std::exchange(ahead, ahead & (ahead - 1)) | Blocks{1} << 63);
  };
  F waiting[kLead][kParts];
#pragma GCC unroll 2
  for (auto& values : waiting) {
    const int block = nextAhead();
#pragma GCC unroll 4
    for (int i = 0; i < kParts; ++i) values[i] = early(Part{block, i * kLanes});
  }
  for (; blocks != 0; blocks &= blocks - 1) {
    const int block = nextAhead();
#pragma GCC unroll 4
    for (int i = 0; i < kParts; ++i) {
      const F fresh = early(Part{block, i * kLanes});
      late(Part{firstOf(blocks), i * kLanes}, waiting[0][i]);
      waiting[0][i] = waiting[kLead - 1][i];
      waiting[kLead - 1][i] = fresh;
    }
  }
}

// A value for each of a tile's pixels.
struct TileValues {
  HWY_INLINE F operator[](Part part) const { return load(values + part.index()); }
  HWY_INLINE void set(Part part, F value) { store(value, values + part.index()); }

  alignas(64) float values[kBlockCount * kBlockPixels];
};

template <int kCount>
struct alignas(64) Offsets {
  float x[kCount];
  float y[kCount];
};

// The centres of the cells of a square lattice, row by row.
template <int kSide>
constexpr Offsets<kSide * kSide> latticeCentres(float spacing) {
  Offsets<kSide * kSide> centres{};
  for (int row = 0; row < kSide; ++row) {
    for (int column = 0; column < kSide; ++column) {
      centres.x[row * kSide + column] = (column + 0.5f) * spacing;
      centres.y[row * kSide + column] = (row + 0.5f) * spacing;
    }
  }
  return centres;
}

inline constexpr auto kPixelsInBlock = latticeCentres<4>(1);
inline constexpr auto kBlocksInTile = latticeCentres<8>(4);

// Where a tile lies on the canvas.
class TilePlace {
 public:
  HWY_INLINE void moveTo(int left, int top) {
    left_ = left;
    top_ = top;
    for (int i = 0; i < 8; ++i) {
      for (int first = 0; first < kBlockPixels; first += kLanes) {
        store(load(kPixelsInBlock.x + first) + static_cast<float>(left + 4 * i), columnX_[i] + first);
        store(load(kPixelsInBlock.y + first) + static_cast<float>(top + 4 * i), rowY_[i] + first);
      }
    }
  }

  HWY_INLINE PixelRect area() const { return {left_, top_, left_ + kTileSide, top_ + kTileSide}; }

  // Every vector of a block starts a row, unless it is narrower than one.
  HWY_INLINE F x(Part part) const {
    return load(columnX_[part.block & 7] + (kLanes < 4 ? part.firstPixel : 0));
  }
  HWY_INLINE F y(Part part) const { return load(rowY_[part.block >> 3] + part.firstPixel); }

  // The blocks that a shape's bounds overlap, given that they overlap the tile.
  HWY_INLINE Blocks blocksUnder(const Shape& shape) const {
    const PixelRect bounds = boundsOf(shape);
    const int firstColumn = std::max(bounds.left - left_, 0) >> 2;
    const int lastColumn = std::min(bounds.right - 1 - left_, kTileSide - 1) >> 2;
    const int firstRow = std::max(bounds.top - top_, 0) >> 2;
    const int lastRow = std::min(bounds.bottom - 1 - top_, kTileSide - 1) >> 2;
    const Blocks columns = ((2U << lastColumn) - (1U << firstColumn)) * 0x0101010101010101U;
    return columns & (kAllBlocks << 8 * firstRow) & (kAllBlocks >> 8 * (7 - lastRow));
  }

  // Calls visit(x, y, firstBlock) with the middles of all blocks, a vector at a time.
  template <typename Visit>
  HWY_INLINE void forBlockMiddles(Visit visit) const {
    const F left = static_cast<float>(left_);
    const F top = static_cast<float>(top_);
#pragma GCC unroll 8
    for (int first = 0; first < kBlockCount; first += kLanes) {
      visit(load(kBlocksInTile.x + (kLanes < 8 ? first : 0)) + left, load(kBlocksInTile.y + first) + top,
            first);
    }
  }

 private:
  alignas(64) float columnX_[8][kBlockPixels];
  alignas(64) float rowY_[8][kBlockPixels];
  int left_ = 0;
  int top_ = 0;
};

// A tile's pixels. On an opaque background alpha stays exactly 1, so it is neither stored nor computed.
//
// A block that only the insides of shapes have reached is still of one colour. It is kept as that colour, and
// blended as one pixel, until an edge arrives.
template <bool kOpaque>
class Layer {
 public:
  // For blocks that are drawn, or for any once the layer has settled.
  HWY_INLINE Pixel get(Part part) const { return read(pixels_[part.block], part.firstPixel); }
  // For blocks that are drawn.
  HWY_INLINE void set(Part part, const Pixel& pixel) { write(pixel, pixels_[part.block], part.firstPixel); }

  HWY_INLINE void markDrawn(Blocks blocks) {
    if (HWY_UNLIKELY(blocks & flat())) spread(blocks & flat());
    drawn_ |= blocks;
  }
  HWY_INLINE void settle() { markDrawn(flat_); }

  // Blocks are drawn, or flat, or still hold what the layer was cleared to.
  HWY_INLINE Blocks drawn() const { return drawn_; }
  HWY_INLINE Blocks flat() const { return flat_ & ~drawn_; }
  // A lane for each block from `firstBlock` on. It is right for all that are not drawn.
  HWY_INLINE Pixel colours(int firstBlock) const { return read(colours_, firstBlock); }

  // `ink` and `opacity` are the same in every lane.
  HWY_INLINE void fill(Blocks blocks, const Ink ink, const F opacity) {
    const Blocks even = blocks & ~drawn_;
    if (std::popcount(even) > kFewestWorthFlattening || (even & flat_) != 0) {
      for (int first = 0; first < kBlockCount; first += kLanes)
        write(blend(colours(first), ink, select(lanesOf(even >> first), opacity, 0.0f)), colours_, first);
      flat_ |= even;
      blocks &= drawn_;
    }
    drawn_ |= blocks;
    forEachPart(blocks, [&](Part part) KARAT_VECTOR_LAMBDA { set(part, blend(get(part), ink, opacity)); });
  }

  HWY_INLINE void clear(const Pixel pixel) {
    forEachPart(kAllBlocks, [&](Part part) KARAT_VECTOR_LAMBDA { set(part, pixel); });
    clearColours(pixel);
    drawn_ = 0;
  }

  // Calls visit(part, pixel) for the drawn blocks, then finish(block) after each, and clears the layer.
  template <typename Visit, typename Finish>
  HWY_INLINE void drain(const Pixel cleared, Visit visit, Finish finish) {
    if (flat_ != 0) clearColours(cleared);
    for (Blocks blocks = std::exchange(drawn_, 0); blocks != 0; blocks &= blocks - 1) {
      const int block = firstOf(blocks);
#pragma GCC unroll 4
      for (int first = 0; first < kBlockPixels; first += kLanes) {
        visit(Part{block, first}, get({block, first}));
        set({block, first}, cleared);
      }
      finish(block);
    }
  }

 private:
  static constexpr int kPlanes = kOpaque ? 3 : 4;
  static constexpr int kFewestWorthFlattening = 12;

  template <typename Planes>
  static HWY_INLINE Pixel read(const Planes& planes, int index) {
    return {load(planes[0] + index), load(planes[1] + index), load(planes[2] + index),
            kOpaque ? F(1.0f) : load(planes[kPlanes - 1] + index)};
  }

  template <typename Planes>
  static HWY_INLINE void write(const Pixel& pixel, Planes& planes, int index) {
    store(pixel.red, planes[0] + index);
    store(pixel.green, planes[1] + index);
    store(pixel.blue, planes[2] + index);
    if (!kOpaque) store(pixel.alpha, planes[kPlanes - 1] + index);
  }

  HWY_INLINE void clearColours(const Pixel& pixel) {
    for (int first = 0; first < kBlockCount; first += kLanes) write(pixel, colours_, first);
    flat_ = 0;
  }

  HWY_INLINE void spread(Blocks blocks) {
    forEachPart(blocks, [&](Part part) KARAT_VECTOR_LAMBDA {
      const int block = part.block;
      set(part, {colours_[0][block], colours_[1][block], colours_[2][block], colours_[kPlanes - 1][block]});
    });
  }

  alignas(64) float pixels_[kBlockCount][kPlanes][kBlockPixels];
  alignas(64) float colours_[kPlanes][kBlockCount];
  Blocks drawn_;
  Blocks flat_;  // some may have been drawn since
};

}  // namespace karat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
