#include "kernel/cpu/cpu_lane.h"

#include <vector>

#include "kernel/base/parallel.h"
#include "kernel/cpu/cell_screen.h"
#include "kernel/cpu/effect.h"
#include "kernel/cpu/filter.h"
#include "kernel/cpu/flush_denormals.h"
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
    const auto run = [&](const Pass& pass, const std::vector<Buffer<uint8_t>>& filled) {
      const Target& target = list_.targets[pass.target];
      Buffer<uint8_t> pixels(target.bytes());
      inputs_.clear();
      for (const uint32_t input : pass.inputs) inputs_.push_back(filled[input].data());
      if (pass.filter) {
        filterPass(pass, pixels.data());
      } else if (pass.effect) {
        const EffectJob job{list_, pass, inputs_, pixels.data()};
        forPieces(pass, target.height, [&](size_t begin, size_t end) { runEffectRows(job, begin, end); });
      } else if (isCellScreen(list_, pass)) {
        forPieces(pass, (target.height - 1) / kTileSide + 1, [&](size_t begin, size_t end) {
          drawCellScreen(list_, pass, pixels.data(), static_cast<int>(begin) * kTileSide,
                         std::min(static_cast<int>(end) * kTileSide, static_cast<int>(target.height)));
        });
      } else {
        const PixelRect bounds = canvasOf(pass, target);
        drawRegion(pass, {bounds.left & -kTileSide, bounds.top & -kTileSide, bounds.right, bounds.bottom},
                   pixels.data());
      }
      return pixels;
    };
    const Target& frame = list_.targets[list_.passes.back().target];
    return {frame.width, frame.height, frame.pixelFormat(), runPasses<Buffer<uint8_t>>(list_, run)};
  }

 private:
  // Shares out `count` pieces of a pass, if it is worth sharing.
  void forPieces(const Pass& pass, size_t count, const std::function<void(size_t, size_t)>& work) const {
    const bool shared = pass.work + list_.targets[pass.target].bytes() / 4 >= kLeastWorkToShare;
    parallelFor(count, shared ? 1 : count, [&](size_t begin, size_t end) {
      cancellation_.throwIfFired();
      [[maybe_unused]] const FlushDenormals flush;
      work(begin, end);
    });
  }

  void filterPass(const Pass& pass, uint8_t* pixels) const {
    const FilterJob job{*pass.filter,
                        list_.side->as<float>(pass.filter->weights),
                        list_.targets[pass.inputs[0]],
                        reinterpret_cast<const float*>(inputs_[0]),
                        list_.targets[pass.target],
                        reinterpret_cast<float*>(pixels)};
    forPieces(pass, job.output.height, [&](size_t begin, size_t end) { filterRows(job, begin, end); });
  }

  void drawRegion(const Pass& pass, const PixelRect& region, uint8_t* pixels) const {
    const Grid grid{region, kTileShift};
    const std::span shapes(list_.shapes.data() + pass.shapes.begin, pass.shapes.size());
    // One tile cannot be halved, but it holds each shape at most once.
    const size_t mostEntries = grid.cellCount() > 1 ? mostBinEntries_ : shapes.size();
    const std::optional<ChunkedBins> bins = binInChunks(shapes, grid, mostEntries, cancellation_);
    if (!bins) {
      const auto [first, second] = halve(grid);
      drawRegion(pass, first, pixels);
      return drawRegion(pass, second, pixels);
    }

    const TileJob job{list_, pass, inputs_, grid, *bins, cancellation_, pixels};
    forPieces(pass, grid.cellCount(), [&](size_t begin, size_t end) { shadeTiles(job, begin, end); });
  }

  const DrawList& list_;
  Cancellation cancellation_;
  size_t mostBinEntries_;
  std::vector<const uint8_t*> inputs_;  // of the pass under way
};

}  // namespace

std::unique_ptr<PendingFrame> CpuLane::submit(const DrawList& list, const Cancellation& cancellation) {
  return std::make_unique<CpuFrame>(list, cancellation, mostBinEntries_);
}

}  // namespace karat
