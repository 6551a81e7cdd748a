// Draws a run of depth-tested shapes on a tile. Only the blocks that they reach get samples.
#if defined(KARAT_KERNEL_CPU_DEPTH_PAINTER_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef KARAT_KERNEL_CPU_DEPTH_PAINTER_INL_H_
#undef KARAT_KERNEL_CPU_DEPTH_PAINTER_INL_H_
#else
#define KARAT_KERNEL_CPU_DEPTH_PAINTER_INL_H_
#endif

#include "kernel/cpu/tile-inl.h"
#include "kernel/pixel/depth_record.h"

HWY_BEFORE_NAMESPACE();
namespace karat::HWY_NAMESPACE {

// depth_painter.cpp defines these methods, so that they compile apart from the other painters.
template <bool kOpaque>
class DepthPainter {
 public:
  HWY_INLINE DepthPainter(const TilePlace& place, const TileJob& job) : place_(place), job_(job) {}

  // `layer` is the one that the run lies on.
  void draw(const Shape& shape, Layer<kOpaque>& layer);
  void drawLayer(const Shape& shape, const Layer<false>& popped, Layer<kOpaque>& layer);
  HWY_INLINE void finish(Layer<kOpaque>& layer) {
    if (open_ != 0) resolve(layer);
  }

  struct Target;

 private:
  Target& open(Blocks blocks, const Layer<kOpaque>& layer);
  void drawTriangle(const Shape& given, Layer<kOpaque>& layer);
  void drawFacingEye(const Shape& given, Layer<kOpaque>& layer);
  void addGlowSegment(const Shape& given, const Layer<kOpaque>& layer);
  void blendGlow();
  void resolve(Layer<kOpaque>& layer);

  const TilePlace& place_;
  const TileJob& job_;
  std::shared_ptr<void> target_;
  Blocks open_ = 0;
  Blocks glowing_ = 0;
  const DepthRecord* glow_ = nullptr;  // of a segment of the open stroke
};

}  // namespace karat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
