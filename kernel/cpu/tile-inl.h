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
template <bool kOpaque>
class Layer {
 public:
  HWY_INLINE Pixel get(Part part) const {
    const auto& planes = pixels_[part.block];
    return {load(planes[0] + part.firstPixel), load(planes[1] + part.firstPixel),
            load(planes[2] + part.firstPixel),
            kOpaque ? F(1.0f) : load(planes[kPlanes - 1] + part.firstPixel)};
  }

  // The caller must also markDrawn().
  HWY_INLINE void set(Part part, const Pixel& pixel) {
    auto& planes = pixels_[part.block];
    store(pixel.red, planes[0] + part.firstPixel);
    store(pixel.green, planes[1] + part.firstPixel);
    store(pixel.blue, planes[2] + part.firstPixel);
    if (!kOpaque) store(pixel.alpha, planes[kPlanes - 1] + part.firstPixel);
  }

  HWY_INLINE void markDrawn(Blocks blocks) { drawn_ |= blocks; }

  // All others still hold what the layer was cleared to.
  HWY_INLINE Blocks drawn() const { return drawn_; }

  HWY_INLINE void clear(const Pixel pixel) {
    forEachPart(kAllBlocks, [&](Part part) KARAT_VECTOR_LAMBDA { set(part, pixel); });
    drawn_ = 0;
  }

  // Calls visit(part, pixel) for the drawn blocks, then finish(block) after each, and clears them.
  template <typename Visit, typename Finish>
  HWY_INLINE void drain(const Pixel cleared, Visit visit, Finish finish) {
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

  alignas(64) float pixels_[kBlockCount][kPlanes][kBlockPixels];
  Blocks drawn_;
};

}  // namespace karat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
