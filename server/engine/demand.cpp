#include "server/engine/demand.h"

#include <algorithm>

#include "kernel/scene/viewport.h"

namespace karat {
namespace {

constexpr double kSecondsPerNs = 1e-9;
// To digest, scan and encode one, or to decode it.
constexpr double kNsToFinishAPixel = 2;
constexpr double kNsToScoreAPixel = 50;
// Visits and entries, for a shape that touches two cells.
constexpr size_t kBinBytesPerShape = 24;

double secondsFor(uint32_t width, uint32_t height, double nsPerPixel) {
  return kSecondsPerNs * nsPerPixel * width * height;
}

// The most that a list's targets hold at once.
size_t peakTargetBytes(const DrawList& list) {
  size_t peak = 0;
  size_t alive = 0;
  runPasses<std::shared_ptr<void>>(list, [&](const Pass& pass, const auto& /*filled*/) {
    const size_t bytes = recycledCapacity(list.targets[pass.target].bytes());
    peak = std::max(peak, alive += bytes);
    return std::shared_ptr<void>(nullptr, [&alive, bytes](void* /*nothing*/) { alive -= bytes; });
  });
  return peak;
}

}  // namespace

FrameWork workOf(const DrawList& list) {
  FrameWork work{.shapes = list.shapes.size(),
                 .passes = list.passes.size(),
                 .uploadedBytes = list.shapes.size() * sizeof(Shape) + list.side->spannedBytes(),
                 .returnedBytes = list.targets[list.passes.back().target].bytes()};
  for (const Pass& pass : list.passes) {
    const Target& target = list.targets[pass.target];
    work.framePixels += uint64_t{target.width} * target.height;
    work.shadedPixels += pass.work;
  }
  return work;
}

Demand demandOfLowering(const v1::Scene& scene, const v1::View& view) {
  const Target frame = viewportOf(scene, view).target;
  // Counting only part of the frame's cost lets an absurd scene be refused without a turn among the longest.
  return {.leastBytes = frame.bytes(),
          .seconds = secondsFor(frame.width, frame.height, kNsToFinishAPixel / 2)};
}

Demand demandOfDrawing(const DrawList& list) {
  const Target& frame = list.targets[list.passes.back().target];
  const size_t targets = peakTargetBytes(list);
  return {.leastBytes = targets,
          .bytes = targets + frame.bytes() / 2 + list.shapes.size() * kBinBytesPerShape,
          .seconds = kSecondsPerNs * CostModel().cpuNs(workOf(list)) +
                     secondsFor(frame.width, frame.height, kNsToFinishAPixel)};
}

Demand demandOfScanning(const ImageInfo& image) {
  const size_t bytes = size_t{4} * image.width * image.height;
  return {bytes, bytes + bytes / 4, secondsFor(image.width, image.height, 2 * kNsToFinishAPixel)};
}

Demand demandOfComparing(const ImageInfo& image, const v1::CompareOptions& options) {
  const bool scored =
      options.metric() == v1::CompareOptions::FLIP || options.metric() == v1::CompareOptions::SSIM;
  return {.seconds =
              secondsFor(image.width, image.height, scored ? kNsToScoreAPixel : 2 * kNsToFinishAPixel)};
}

}  // namespace karat
