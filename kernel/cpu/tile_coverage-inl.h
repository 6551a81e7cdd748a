// What a path covers of one tile.
#if defined(KARAT_KERNEL_CPU_TILE_COVERAGE_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef KARAT_KERNEL_CPU_TILE_COVERAGE_INL_H_
#undef KARAT_KERNEL_CPU_TILE_COVERAGE_INL_H_
#else
#define KARAT_KERNEL_CPU_TILE_COVERAGE_INL_H_
#endif

#include "kernel/cpu/tile-inl.h"

HWY_BEFORE_NAMESPACE();
namespace karat::HWY_NAMESPACE {

class TileCoverage {
 public:
  // For a kCoverage or a kSolid.
  HWY_INLINE TileCoverage(const Shape& shape, Blocks underBounds, const SideStore& side)
      : solid_(underBounds), alpha_(shape.alpha) {
    if ((shape.style & kKindMask) == kSolid) return;
    const auto* sets = side.as<Blocks>(addressIn(shape.reach));
    stored_ = sets[1];
    edges_ = solid_ & stored_;
    solid_ &= sets[0];
    bytes_ = reinterpret_cast<const uint8_t*>(sets + 2);
  }

  HWY_INLINE Blocks solid() const { return solid_; }
  HWY_INLINE Blocks edges() const { return edges_; }
  HWY_INLINE Blocks blocks() const { return solid_ | edges_; }
  HWY_INLINE F solidOpacity() const { return opacityOfCoverage(255.0f, alpha_); }

  HWY_INLINE F edgeOpacity(Part part) const {
    const int earlier = std::popcount(stored_ & ~(kAllBlocks << part.block));
    const hn::Rebind<uint8_t, decltype(kInts)> narrow;
    const auto levels =
        hn::PromoteTo(kInts, hn::LoadU(narrow, bytes_ + kBlockPixels * earlier + part.firstPixel));
    return opacityOfCoverage(hn::ConvertTo(kFloats, levels), alpha_);
  }

 private:
  Blocks solid_;
  Blocks edges_ = 0;
  Blocks stored_ = 0;  // edges, with those outside the shape's bounds
  const uint8_t* bytes_ = nullptr;
  float alpha_;
};

}  // namespace karat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
