#include "kernel/cpu/cpu_lane.h"

#include <vector>

#include "kernel/base/parallel.h"
#include "kernel/cpu/tile_shader.h"

namespace karat {
namespace {

// About 0.2 ms of shading. Below that, waking other threads costs more than they save.
constexpr uint64_t kLeastWorkToShare = 500'000;

std::pair<PixelRect, PixelRect> halve(const Grid& grid) {
  PixelRect first = grid.region;
  PixelRect second = grid.region;
  if (grid.rows() > 1) {
    first.bottom = second.top = first.top + grid.rows() / 2 * grid.cellSide();
  } else {
    first.right = second.left = first.left + grid.columns() / 2 * grid.cellSide();
  }
  return {first, second};
}

// The calling thread takes part in the work, so it is done when the frame is waited for.
class CpuFrame final : public PendingFrame {
 public:
  CpuFrame(const DrawList& list, Cancellation cancellation, size_t mostBinEntries)
      : list_(list), cancellation_(std::move(cancellation)), mostBinEntries_(mostBinEntries) {}

  Frame wait() override {
    std::vector<Frame> targets(list_.targets.size());
    for (const Pass& pass : list_.passes) {
      const Target& target = list_.targets[pass.target];
      targets[pass.target] = Frame::allocate(target.width, target.height, target.format);
      drawRegion(pass, target.bounds(), targets[pass.target]);
    }
    return std::move(targets[list_.passes.back().target]);
  }

 private:
  void drawRegion(const Pass& pass, const PixelRect& region, Frame& frame) {
    const Grid grid{region, kTileShift};
    const std::span shapes(list_.shapes.data() + pass.shapes.begin, pass.shapes.size());
    // One tile cannot be halved, but it holds each shape at most once.
    const size_t mostEntries = grid.cellCount() > 1 ? mostBinEntries_ : shapes.size();
    const std::optional<Bins> bins = binShapes(shapes, grid, mostEntries, cancellation_);
    if (!bins) {
      const auto [first, second] = halve(grid);
      drawRegion(pass, first, frame);
      return drawRegion(pass, second, frame);
    }

    const TileJob job{shapes.data(), list_.ladders.data(), pass.background, grid, *bins, cancellation_,
                      frame};
    const bool shared = pass.work + frame.pixels.size() / 4 >= kLeastWorkToShare;
    parallelFor(grid.cellCount(), shared ? 1 : grid.cellCount(), [&](size_t begin, size_t end) {
      cancellation_.throwIfFired();
      shadeTiles(job, begin, end);
    });
  }

  const DrawList& list_;
  Cancellation cancellation_;
  size_t mostBinEntries_;
};

}  // namespace

std::unique_ptr<PendingFrame> CpuLane::submit(const DrawList& list, const Cancellation& cancellation) {
  return std::make_unique<CpuFrame>(list, cancellation, mostBinEntries_);
}

}  // namespace karat
