#include "kernel/cpu/tile_shader.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernel/cpu/depth_painter.cpp"
#include <hwy/foreach_target.h>

#include "kernel/cpu/depth_painter-inl.h"

HWY_BEFORE_NAMESPACE();
namespace karat::HWY_NAMESPACE {

HWY_INLINE B operator>=(F a, F b) { return {hn::Ge(a.raw, b.raw)}; }

#define PIXEL_FN HWY_INLINE
#define precise const
#include "kernel/pixel/samples.h"
#undef precise
#undef PIXEL_FN

template <bool kOpaque>
struct DepthPainter<kOpaque>::Target {
  static constexpr int kPlanes = kOpaque ? 4 : 5;

  HWY_INLINE F nearness(Part part, int which) const {
    return load(samples[part.block][0][which] + part.firstPixel);
  }

  HWY_INLINE Sample get(Part part, int which) const {
    const auto plane = [&](int index) KARAT_VECTOR_LAMBDA {
      return load(samples[part.block][index][which] + part.firstPixel);
    };
    return {{plane(1), plane(2), plane(3), kOpaque ? F(1.0f) : plane(kPlanes - 1)}, plane(0)};
  }

  HWY_INLINE void set(Part part, int which, const Sample& sample) {
    auto& planes = samples[part.block];
    store(sample.nearness, planes[0][which] + part.firstPixel);
    store(sample.pixel.red, planes[1][which] + part.firstPixel);
    store(sample.pixel.green, planes[2][which] + part.firstPixel);
    store(sample.pixel.blue, planes[3][which] + part.firstPixel);
    if (!kOpaque) store(sample.pixel.alpha, planes[kPlanes - 1][which] + part.firstPixel);
  }

  alignas(64) float samples[kBlockCount][kPlanes][kSampleCount][kBlockPixels];
  alignas(64) float glowDistances[kBlockCount * kBlockPixels];  // squared
  alignas(64) float glowNearness[kBlockCount * kBlockPixels];
};

namespace {

HWY_INLINE const DepthRecord& recordOf(const Shape& shape, const TileJob& job) {
  return *job.list.side->as<DepthRecord>(addressIn(shape.reach));
}

class HazeOf {
 public:
  HWY_INLINE HazeOf(const DepthRecord& record, const TileJob& job) : hazy_((record.kind & kInHaze) != 0) {
    if (hazy_) haze_ = *job.list.side->as<HazeRecord>(record.haze);
  }

  HWY_INLINE Pixel operator()(const Pixel& pixel, F nearness) const {
    return hazy_ ? hazed(pixel, haze_, nearness) : pixel;
  }

 private:
  bool hazy_;
  HazeRecord haze_{};
};

// Puts make(part, x, y) on the samples where it shows.
template <typename Target, typename Make>
HWY_INLINE void putFragments(Target& target, const TilePlace& place, const DepthRecord& record,
                             const HazeOf haze, Blocks blocks, Make make) {
  forEachPartRolled(blocks, [&](Part part) KARAT_VECTOR_LAMBDA {
    const F x = place.x(part);
    const F y = place.y(part);
    Fragment fragment = make(part, x, y);
    if (!anyLane(fragment.pixel.alpha > 0.0f)) return;
    const F ground = groundNearness(record, x, y);
    fragment.pixel = haze(fragment.pixel, lifted(record, fragment.nearness, ground));
#pragma GCC unroll 4
    for (int which = 0; which < kSampleCount; ++which)
      target.set(part, which, underFragment(target.get(part, which), record, fragment, ground, which));
  });
}

HWY_INLINE Blocks blocksUnderRod(const Shape& shape, const TilePlace& place) {
  const float reach =
      shape.girth * kCullingGrowth + (1.5f + kCullingSlack) * (std::abs(shape.axisX) + std::abs(shape.axisY));
  Blocks near = 0;
  place.forBlockMiddles([&](F x, F y, int first) KARAT_VECTOR_LAMBDA {
    near |= bitsOf(abs(across(shape, x, y)) < reach) << first;
  });
  return near & place.blocksUnder(shape);
}

HWY_INLINE Blocks blocksUnderTriangle(const Shape& shape, const DepthRecord& record, const TilePlace& place) {
  // Up to this many blocks, shading them all is quicker than sorting them.
  constexpr int kFewBlocks = 2;
  const float kMargin = 1.5f + kSampleReach + kCullingSlack;
  const Blocks blocks = place.blocksUnder(shape);
  if (std::popcount(blocks) <= kFewBlocks) return blocks;
  Blocks touched = 0;
  place.forBlockMiddles([&](F x, F y, int first) KARAT_VECTOR_LAMBDA {
    const Edges edges = edgesAt(record, x, y);
    touched |= bitsOf(min(min(edges.first, edges.second), edges.third) > -kMargin) << first;
  });
  return blocks & touched;
}

template <bool kOpaqueTriangle, typename Target, typename Colour>
HWY_INLINE void putTriangle(Target& target, const TilePlace& place, const Shape& shape,
                            const DepthRecord& record, Blocks blocks, Colour colourAt) {
  forEachPartRolled(blocks, [&](Part part) KARAT_VECTOR_LAMBDA {
    const F x = place.x(part);
    const F y = place.y(part);
    const Edges edges = edgesAt(record, x, y);
    const F atCentre = triangleNearness(shape, record, x, y);
    // Rounding can stretch a sliver past its corners, so its bounds are part of its shape.
    const B inside = insideBounds(shape, x, y);
    const auto showsOn = [&](int which) KARAT_VECTOR_LAMBDA {
      return both(both(inside, coversSample(record, edges, which)),
                  showsAt(planeAtSample(record, atCentre, which), target.nearness(part, which)));
    };
    const B shows[kSampleCount]{showsOn(0), showsOn(1), showsOn(2), showsOn(3)};
    if (!anyLane({hn::Or(hn::Or(shows[0].raw, shows[1].raw), hn::Or(shows[2].raw, shows[3].raw))})) return;
    const Pixel colour = colourAt(edges, atCentre);
#pragma GCC unroll 4
    for (int which = 0; which < kSampleCount; ++which) {
      target.set(part, which,
                 underTriangle(target.get(part, which), kOpaqueTriangle, shows[which], colour,
                               planeAtSample(record, atCentre, which)));
    }
  });
}

}  // namespace

template <bool kOpaque>
void DepthPainter<kOpaque>::draw(const Shape& shape, Layer<kOpaque>& layer) {
  layer.settle();
  const uint word = recordOf(shape, job_).kind;
  const uint kind = word & kDeepKindMask;
  if (glowing_ != 0 && (kind != kDeepGlow || word >> 8 != glow_->kind >> 8)) blendGlow();
  if (kind == kDeepTriangle) return drawTriangle(shape, layer);
  if (kind == kDeepGlow) return addGlowSegment(shape, layer);
  if (kind == kDeepEnd) return finish(layer);
  drawFacingEye(shape, layer);
}

template <bool kOpaque>
HWY_INLINE auto DepthPainter<kOpaque>::open(Blocks blocks, const Layer<kOpaque>& layer) -> Target& {
  if (HWY_UNLIKELY(!target_)) target_ = allocateRecycled(sizeof(Target));
  Target& target = *static_cast<Target*>(target_.get());
  forEachPartRolled(blocks & ~open_, [&](Part part) KARAT_VECTOR_LAMBDA {
    const Sample sample{layer.get(part), kNearnessOfNothing};
    for (int which = 0; which < kSampleCount; ++which) target.set(part, which, sample);
  });
  open_ |= blocks;
  return target;
}

// Shapes and records are copied throughout, so that stores to the samples cannot alias their fields.
template <bool kOpaque>
void DepthPainter<kOpaque>::drawTriangle(const Shape& given, Layer<kOpaque>& layer) {
  const Shape shape = given;
  const DepthRecord record = recordOf(shape, job_);
  const Blocks blocks = blocksUnderTriangle(shape, record, place_);
  if (blocks == 0) return;
  Target& target = open(blocks, layer);
  const Lights lights = job_.lights();
  const Pixel flat = pixelOfInk(inkOfShape(shape, lights), shape.alpha);
  if ((record.kind & (kWritesDepth | kHasCornerColours | kInHaze)) == kWritesDepth) {
    return putTriangle<true>(target, place_, shape, record, blocks,
                             [&](const Edges&, F) KARAT_VECTOR_LAMBDA { return flat; });
  }

  const bool blends = (record.kind & kHasCornerColours) != 0;
  const CornerColours corners =
      blends ? *job_.list.side->template as<CornerColours>(addressIn(shape.reach) + kDepthRecordUnits)
             : CornerColours{};
  const HazeOf haze(record, job_);
  const auto colourAt = [&](const Edges& edges, F nearness) KARAT_VECTOR_LAMBDA {
    return haze(blends ? triangleColour(shape, record, lights, corners, edges) : flat, nearness);
  };
  if ((record.kind & kWritesDepth) != 0)
    return putTriangle<true>(target, place_, shape, record, blocks, colourAt);
  putTriangle<false>(target, place_, shape, record, blocks, colourAt);
}

template <bool kOpaque>
void DepthPainter<kOpaque>::drawFacingEye(const Shape& given, Layer<kOpaque>& layer) {
  const Shape shape = given;
  const DepthRecord record = recordOf(shape, job_);
  const TilePlace& place = place_;
  const Ink ink = inkOfShape(shape, job_.lights());
  const bool rod = (record.kind & kDeepKindMask) == kDeepRod;
  const Blocks blocks = rod ? blocksUnderRod(shape, place) : place.blocksUnder(shape);
  if ((record.kind & kUntested) != 0) {
    layer.markDrawn(blocks);
    return forEachPartRolled(blocks, [&](Part part) KARAT_VECTOR_LAMBDA {
      layer.set(part,
                over(layer.get(part), rodFragment(shape, record, ink, place.x(part), place.y(part)).pixel));
    });
  }
  putFragments(
      open(blocks, layer), place, record, {record, job_}, blocks, [&](Part, F x, F y) KARAT_VECTOR_LAMBDA {
        return rod ? rodFragment(shape, record, ink, x, y) : markerFragment(shape, record, ink, x, y);
      });
}

template <bool kOpaque>
void DepthPainter<kOpaque>::drawLayer(const Shape& shape, const Layer<false>& popped, Layer<kOpaque>& layer) {
  if (glowing_ != 0) blendGlow();
  const DepthRecord record = recordOf(shape, job_);
  const float opacity = shape.alpha;
  putFragments(open(popped.drawn(), layer), place_, record, {record, job_}, popped.drawn(),
               [&](Part part, F, F) KARAT_VECTOR_LAMBDA {
                 return Fragment{scaled(popped.get(part), opacity), record.values[0]};
               });
}

template <bool kOpaque>
void DepthPainter<kOpaque>::addGlowSegment(const Shape& given, const Layer<kOpaque>& layer) {
  const Shape shape = given;
  glow_ = &recordOf(shape, job_);
  const DepthRecord record = *glow_;
  const TilePlace& place = place_;
  const Blocks blocks = blocksUnderRod(shape, place);
  Target& target = open(blocks, layer);
  const Blocks earlier = std::exchange(glowing_, glowing_ | blocks);
  forEachPartRolled(blocks, [&](Part part) KARAT_VECTOR_LAMBDA {
    float* const distances = target.glowDistances + part.index();
    float* const nearness = target.glowNearness + part.index();
    ClosestGlow closest{kBeyondAnyGlow, 0.0f};
    if ((earlier >> part.block & 1) != 0) closest = {load(distances), load(nearness)};
    const F furthest = min(min(target.nearness(part, 0), target.nearness(part, 1)),
                           min(target.nearness(part, 2), target.nearness(part, 3)));
    closest = withGlowSegment(closest, shape, record, furthest, place.x(part), place.y(part));
    store(closest.squaredDistance, distances);
    store(closest.nearness, nearness);
  });
}

template <bool kOpaque>
void DepthPainter<kOpaque>::blendGlow() {
  Target& target = *static_cast<Target*>(target_.get());
  const DepthRecord record = *glow_;
  const GlowLadder ladder = job_.list.ladders[record.kind >> 8];
  putFragments(target, place_, record, {record, job_}, std::exchange(glowing_, 0),
               [&](Part part, F, F) KARAT_VECTOR_LAMBDA {
                 const F distance = glowDistance(ladder.passes[kGlowPassCount - 1],
                                                 load(target.glowDistances + part.index()));
                 Fragment fragment{backgroundPixel(0), load(target.glowNearness + part.index())};
                 for (const GlowPass& pass : ladder.passes) {
                   if (!anyLane(distance < pass.rim)) break;
                   fragment.pixel = blendGlowPass(fragment.pixel, pass, distance);
                 }
                 return fragment;
               });
}

template <bool kOpaque>
void DepthPainter<kOpaque>::resolve(Layer<kOpaque>& layer) {
  if (glowing_ != 0) blendGlow();
  const Target& target = *static_cast<Target*>(target_.get());
  layer.markDrawn(open_);
  forEachPartRolled(std::exchange(open_, 0), [&](Part part) KARAT_VECTOR_LAMBDA {
    layer.set(part, meanOfDepthSamples(target.get(part, 0).pixel, target.get(part, 1).pixel,
                                       target.get(part, 2).pixel, target.get(part, 3).pixel));
  });
}

template void DepthPainter<true>::draw(const Shape&, Layer<true>&);
template void DepthPainter<true>::resolve(Layer<true>&);
template void DepthPainter<false>::draw(const Shape&, Layer<false>&);
template void DepthPainter<false>::drawLayer(const Shape&, const Layer<false>&, Layer<false>&);
template void DepthPainter<false>::resolve(Layer<false>&);

}  // namespace karat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
