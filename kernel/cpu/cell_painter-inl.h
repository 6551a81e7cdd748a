// Draws a batch of cells on a tile.
#if defined(KARAT_KERNEL_CPU_CELL_PAINTER_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef KARAT_KERNEL_CPU_CELL_PAINTER_INL_H_
#undef KARAT_KERNEL_CPU_CELL_PAINTER_INL_H_
#else
#define KARAT_KERNEL_CPU_CELL_PAINTER_INL_H_
#endif

#include "kernel/cpu/tile-inl.h"

HWY_BEFORE_NAMESPACE();
namespace karat::HWY_NAMESPACE {

// For a shape whose paint is kCells. The caller marks the blocks under it as drawn. cell_painter.cpp defines
// it, so that it compiles apart from the other painters.
template <bool kOpaque>
void drawCells(const Shape& shape, const TilePlace& place, const TileJob& job, Layer<kOpaque>& layer);

}  // namespace karat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
