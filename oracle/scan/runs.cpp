// Tests a vector of cells at a time against the 7x7 cells around each, in 16-bit fixed point.
#include "oracle/scan/runs.h"

#include <atomic>
#include <numeric>

#include "kernel/base/parallel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "oracle/scan/runs.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace karat::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::CappedTag<int16_t, CellGrid::kWidestVector> kShorts;
using Shorts = hn::Vec<decltype(kShorts)>;
using Flags = hn::Mask<decltype(kShorts)>;

// A product with a direction, of which MulHigh keeps the top 16 bits, comes out this many times too small.
constexpr int kProductShrink = (1 << 16) / Cell::kDirectionUnit;

class RunFinder {
 public:
  HWY_INLINE RunFinder(const CellGrid& grid, int column, int row)
      : grid_(grid),
        column_(column),
        row_(row),
        directionX_(load(CellGrid::DirectionX, 0, 0)),
        directionY_(load(CellGrid::DirectionY, 0, 0)),
        centreX_(load(CellGrid::CentreX, 0, 0)),
        centreY_(load(CellGrid::CentreY, 0, 0)) {}

  HWY_INLINE Flags inRun() const {
    const Shorts major = hn::Max(hn::Abs(directionX_), hn::Abs(directionY_));
    const Flags steep = hn::Gt(hn::Abs(directionY_), hn::Abs(directionX_));
    // Each cell that is found adds a true mask, which is -1.
    Shorts missing =
        hn::Sub(all(kRunReach - 1), hn::VecFromMask(kShorts, hn::Gt(major, all(kLeastMajorToNeedThree))));
    for (const int side : {1, -1}) {
      Flags unbroken = hn::And(hn::Gt(major, all(0)), hn::Gt(missing, all(0)));
      for (int ring = 1; ring <= kRunReach && !hn::AllFalse(kShorts, unbroken); ++ring) {
        // A flat line goes on in the next column, and a steep one in the next row.
        Flags inColumn = hn::FirstN(kShorts, 0), inRow = inColumn;
        for (int aside = -ring; aside <= ring; ++aside) {
          inColumn = hn::Or(inColumn, isCarriedOnBy(side * ring, aside));
          inRow = hn::Or(inRow, isCarriedOnBy(aside, side * ring));
        }
        unbroken = hn::And(unbroken, hn::Or(hn::And(steep, inRow), hn::AndNot(steep, inColumn)));
        missing = hn::Add(missing, hn::VecFromMask(kShorts, unbroken));
      }
    }
    return hn::Lt(missing, all(1));
  }

 private:
  static HWY_INLINE Shorts all(int value) { return hn::Set(kShorts, static_cast<int16_t>(value)); }

  HWY_INLINE Shorts load(CellGrid::Field field, int right, int down) const {
    return hn::LoadU(kShorts, grid_.field(field, column_ + right, row_ + down));
  }

  HWY_INLINE Flags isCarriedOnBy(int right, int down) const {
    constexpr int kCellStep = kCellSide * Cell::kPositionUnit;
    const Shorts cosine = hn::Add(hn::MulHigh(directionX_, load(CellGrid::DirectionX, right, down)),
                                  hn::MulHigh(directionY_, load(CellGrid::DirectionY, right, down)));
    const Shorts x = hn::Add(hn::Sub(load(CellGrid::CentreX, right, down), centreX_), all(right * kCellStep));
    const Shorts y = hn::Add(hn::Sub(load(CellGrid::CentreY, right, down), centreY_), all(down * kCellStep));
    const Shorts stray = hn::Sub(hn::MulHigh(y, directionX_), hn::MulHigh(x, directionY_));
    return hn::And(hn::Gt(hn::Abs(cosine), all(kLeastCosineInRun / kProductShrink)),
                   hn::Lt(hn::Abs(stray), all(kMostStrayInRun / kProductShrink)));
  }

  const CellGrid& grid_;
  const int column_;
  const int row_;
  const Shorts directionX_;
  const Shorts directionY_;
  const Shorts centreX_;
  const Shorts centreY_;
};

}  // namespace

// Writes each cell's energy, or zero if it is in no run, and maybe a vector more. Returns how many are in
// runs.
size_t keepRunsOfRow(const CellGrid& grid, int row, int16_t* energies) {
  size_t count = 0;
  for (int column = 0; column < grid.columns(); column += static_cast<int>(hn::Lanes(kShorts))) {
    const Flags inRun = RunFinder(grid, column, row).inRun();
    const Shorts energy = hn::LoadU(kShorts, grid.field(CellGrid::Energy, column, row));
    hn::StoreU(hn::IfThenElseZero(inRun, energy), kShorts, energies + column);
    count += hn::CountTrue(kShorts, inRun);
  }
  return count;
}

}  // namespace karat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace karat {

HWY_EXPORT(keepRunsOfRow);

Runs findRuns(const CellGrid& grid) {
  const size_t pitch = grid.columns() + CellGrid::kWidestVector;
  Buffer<int16_t> energies(pitch * grid.rows());
  std::vector<size_t> counts(grid.rows());
  std::atomic<uint64_t> energy = 0;
  constexpr size_t kCellsPerTask = 16384;
  parallelFor(grid.rows(), kCellsPerTask / pitch + 1, [&](size_t begin, size_t end) {
    for (size_t row = begin; row < end; ++row) {
      int16_t* inRow = &energies[row * pitch];
      counts[row] = HWY_DYNAMIC_DISPATCH(keepRunsOfRow)(grid, static_cast<int>(row), inRow);
      if (counts[row] > 0) energy += std::accumulate(inRow, inRow + grid.columns(), uint64_t{0});
    }
  });

  constexpr size_t kMostSampledCells = 160;
  Runs runs{energy};
  const size_t all = std::accumulate(counts.begin(), counts.end(), size_t{0});
  const size_t wanted = std::min(all, kMostSampledCells);
  CellIndex at;
  size_t beforeRow = 0, beforeColumn = 0;
  for (size_t i = 0; i < wanted; ++i) {
    // One from each equal share. The offset within it varies, or a regular picture could show only one ray.
    const size_t index = i * all / wanted + i * 2654435761U % (all / wanted);
    while (index >= beforeRow + counts[at.row]) {
      beforeColumn = beforeRow += counts[at.row];
      at = {0, at.row + 1};
    }
    while (beforeColumn <= index) beforeColumn += energies[at.row * pitch + at.column++] != 0 ? 1 : 0;
    runs.sample.push_back({at.column - 1, at.row});
  }
  return runs;
}

}  // namespace karat
#endif
