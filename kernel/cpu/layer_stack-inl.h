// A tile's stack of layers. An isolated group needs no picture of its own: each tile that it reaches lends it
// a layer, of which only the blocks that take ink cost anything.
#if defined(KARAT_KERNEL_CPU_LAYER_STACK_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef KARAT_KERNEL_CPU_LAYER_STACK_INL_H_
#undef KARAT_KERNEL_CPU_LAYER_STACK_INL_H_
#else
#define KARAT_KERNEL_CPU_LAYER_STACK_INL_H_
#endif

#include "kernel/cpu/depth_painter-inl.h"

HWY_BEFORE_NAMESPACE();
namespace karat::HWY_NAMESPACE {

class LayerStack {
 public:
  LayerStack(Layer<false>& bottom, uint32_t mostPushed) : bottom_(bottom), pushed_(mostPushed) {}

  // Carries out a push or a pop, and returns the layer that is then on top.
  HWY_NOINLINE Layer<false>& apply(const Shape shape, DepthPainter<false>& depthPainter) {
    const Pixel transparent = backgroundPixel(0);
    const uint kind = shape.style & kKindMask;
    if (kind == kPushLayer) {
      if (depth_ == everUsed_) pushed_[everUsed_++].clear(transparent);
      return pushed_[depth_++];
    }

    Layer<false>& popped = pushed_[--depth_];
    Layer<false>& top = depth_ == 0 ? bottom_ : pushed_[depth_ - 1];
    const uint mode = shape.style >> 8;
    popped.settle();
    top.settle();
    if (kind == kLayerInDepth) {
      depthPainter.drawLayer(shape, popped, top);
    } else if (kind == kMaskLayer) {
      forEachPartRolled(top.drawn(), [&](Part part) KARAT_VECTOR_LAMBDA {
        top.set(part, masked(top.get(part), popped.get(part), mode, shape.alpha));
      });
    } else {
      top.markDrawn(popped.drawn());
      forEachPartRolled(popped.drawn(), [&](Part part) KARAT_VECTOR_LAMBDA {
        top.set(part, blendLayer(top.get(part), popped.get(part), mode, shape.alpha));
      });
    }
    popped.drain(
        transparent, [](Part, const Pixel&) {}, [](int) {});
    return top;
  }

 private:
  Layer<false>& bottom_;
  Buffer<Layer<false>> pushed_;  // those above depth_ are clear, as far as everUsed_
  size_t depth_ = 0;
  size_t everUsed_ = 0;
};

}  // namespace karat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
