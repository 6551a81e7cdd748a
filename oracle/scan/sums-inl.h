// The scan's vector kernels that add planes up: a row of ink, and a row of cells.
#if defined(KARAT_ORACLE_SCAN_SUMS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef KARAT_ORACLE_SCAN_SUMS_INL_H_
#undef KARAT_ORACLE_SCAN_SUMS_INL_H_
#else
#define KARAT_ORACLE_SCAN_SUMS_INL_H_
#endif

#include "oracle/scan/cells-inl.h"

HWY_BEFORE_NAMESPACE();
namespace karat::HWY_NAMESPACE {

constexpr hn::Repartition<int16_t, ByteTag> kShorts;
constexpr hn::Repartition<int32_t, ByteTag> kInts;
constexpr hn::Repartition<uint64_t, ByteTag> kLongs;
using Longs = hn::Vec<decltype(kLongs)>;

HWY_INLINE CellInts lowHalves(Longs v) {
  return hn::BitCast(kCellInts, hn::TruncateTo(hn::RebindToUnsigned<decltype(kCellInts)>(), v));
}

// Sums products of signed 16-bit lanes, in 32 bits for each four pixels.
class ProductSum {
 public:
  HWY_INLINE ProductSum() : first_(hn::Zero(kInts)), second_(hn::Zero(kInts)) {}

  HWY_INLINE void add(Words a, Words b) {
    first_ = hn::ReorderWidenMulAccumulate(kInts, hn::BitCast(kShorts, a), hn::BitCast(kShorts, b), first_,
                                           second_);
  }
  HWY_INLINE void addSquares(Bytes v) {
    add(evenBytes(v), evenBytes(v));
    add(oddBytes(v), oddBytes(v));
  }

  // Each cell's sum, which is right in its low half even if it is negative.
  HWY_INLINE Longs byCell() const {
    const Longs halves = hn::BitCast(kLongs, hn::RearrangeToOddPlusEven(first_, second_));
    return hn::Add(hn::ShiftRight<32>(halves), hn::And(halves, hn::Set(kLongs, UINT32_MAX)));
  }

 private:
  hn::Vec<decltype(kInts)> first_;
  hn::Vec<decltype(kInts)> second_;
};

HWY_INLINE uint64_t total(Longs v) { return hn::GetLane(hn::SumOfLanes(kLongs, v)); }

// Adds row `y` to the counts, the vertical extent and the ink's energy, and to each column's painted count.
inline void sumInkRow(const RowLayout layout, const InkRule rule, uint32_t y,
                      const uint8_t* HWY_RESTRICT inks, uint8_t* HWY_RESTRICT paintedInColumn,
                      ScanSums& sums) {
  const Bytes one = hn::Set(kBytes, 1);
  Longs lit = hn::Zero(kLongs), painted = lit, squares = lit;
  constexpr size_t kRunWithoutOverflow = 255 * kLanes;
  for (size_t start = 0; start < layout.padded; start += kRunWithoutOverflow) {
    Bytes litInLane = hn::Zero(kBytes), paintedInLane = litInLane;
    ProductSum squaresInLane;
    for (size_t x = start; x < std::min(start + kRunWithoutOverflow, layout.padded); x += kLanes) {
      const Bytes ink = hn::Load(kBytes, inks + x);
      const Bytes isPainted = hn::Min(hn::SaturatedSub(ink, hn::Set(kBytes, rule.threshold)), one);
      litInLane = hn::Add(litInLane, hn::Min(ink, one));
      paintedInLane = hn::Add(paintedInLane, isPainted);
      hn::Store(hn::Add(hn::Load(kBytes, paintedInColumn + x), isPainted), kBytes, paintedInColumn + x);
      squaresInLane.addSquares(ink);
    }
    lit = hn::Add(lit, hn::SumsOf8(litInLane));
    painted = hn::Add(painted, hn::SumsOf8(paintedInLane));
    squares = hn::Add(squares, squaresInLane.byCell());
  }
  sums.lit += total(lit);
  sums.inkSquared += total(squares);
  if (const uint64_t count = total(painted); count > 0) {
    sums.painted += count;
    sums.paintedTimesY += count * y;
    sums.top = std::min(sums.top, y);
    sums.bottom = y + 1;
  }
}

// The planes of a row of cells. `thins` starts a row above the cells and ends a row below.
struct CellRows {
  const uint8_t* edges[kCellSide];
  const uint8_t* thins[kCellSide + 2];
};

HWY_INLINE Words signedOddBytes(const uint8_t* at) {
  return hn::BitCast(kWords, hn::ShiftRight<8>(hn::BitCast(kShorts, hn::LoadU(kBytes, at))));
}

HWY_INLINE CellSums withThinInkSums(const CellRows& rows, size_t x, Longs edge, Longs thin) {
  ProductSum thinTimesX, thinTimesY, gxx, gyy, gxy;
  // Even columns, then odd ones, so that each pixel has 16 bits.
  for (size_t parity = 0; parity < 2; ++parity) {
    Words slope[kCellSide + 2], smoothed[kCellSide + 2];
    Words column = hn::Zero(kWords), columnTimesRowsLeft = column;
#pragma GCC unroll 10
    for (size_t y = 0; y < kCellSide + 2; ++y) {
      const uint8_t* at = rows.thins[y] + x + parity;
      const Words left = signedOddBytes(at - 2), here = signedOddBytes(at - 1), right = signedOddBytes(at);
      slope[y] = hn::Sub(right, left);
      smoothed[y] = scharrSmoothed(left, here, right);
      if (y >= 1 && y <= kCellSide) {
        columnTimesRowsLeft = hn::Add(columnTimesRowsLeft, column);
        column = hn::Add(column, hn::BitCast(kWords, hn::Abs(hn::BitCast(kShorts, here))));
      }
      if (y < 2) continue;
      const Words gx = scharrSmoothed(slope[y - 2], slope[y - 1], slope[y]);
      const Words gy = hn::Sub(smoothed[y], smoothed[y - 2]);
      gxx.add(gx, gx);
      gyy.add(gy, gy);
      gxy.add(gx, gy);
    }
    const Words one = hn::Set(kWords, 1);
    const Words evenX = hn::And(hn::ShiftLeft<1>(hn::Iota(kWords, 0)), hn::Set(kWords, kCellSide - 1));
    thinTimesX.add(column, parity == 0 ? evenX : hn::Add(evenX, one));
    thinTimesY.add(hn::Sub(hn::Mul(column, hn::Set(kWords, kCellSide - 1)), columnTimesRowsLeft), one);
  }
  return {lowHalves(edge),
          lowHalves(thin),
          lowHalves(thinTimesX.byCell()),
          lowHalves(thinTimesY.byCell()),
          lowHalves(gxx.byCell()),
          lowHalves(gyy.byCell()),
          lowHalves(gxy.byCell())};
}

// Adds to the edge sums, and sets the cells of a cleared row.
inline void sumCellRow(const RowLayout layout, const CellRows& rows, CellGrid& grid, int row,
                       ScanSums& sums) {
  Longs energy = hn::Zero(kLongs), squares = energy;
  for (size_t x = 0; x < layout.padded; x += kLanes) {
    Longs edge = hn::Zero(kLongs), thin = edge;
    ProductSum edgeSquares;
    for (size_t y = 0; y < kCellSide; ++y) {
      const Bytes edges = hn::Load(kBytes, rows.edges[y] + x);
      edge = hn::Add(edge, hn::SumsOf8(edges));
      edgeSquares.addSquares(edges);
      const auto thins = hn::BitCast(hn::RebindToSigned<ByteTag>(), hn::Load(kBytes, rows.thins[y + 1] + x));
      thin = hn::Add(thin, hn::SumsOf8(hn::BitCast(kBytes, hn::Abs(thins))));
    }
    squares = hn::Add(squares, edgeSquares.byCell());
    // Both fit 32 bits, where the maximum is one instruction.
    const Longs energies = hn::BitCast(kLongs, energyOf(hn::BitCast(kInts, edge), hn::BitCast(kInts, thin)));
    energy = hn::Add(energy, energies);
    if (allZero(hn::BitCast(kBytes, thin))) continue;
    setCells(withThinInkSums(rows, x, edge, thin), grid, static_cast<int>(x / kCellSide), row);
  }
  sums.edgeEnergy += total(energy);
  sums.edgeSquared += total(squares);
}

// Sets a cleared row of cells from a device's records of a row of tiles, and returns its energy.
inline uint64_t readCellRow(const uint32_t* records, CellGrid& grid, int row) {
  CellInts energy = hn::Zero(kCellInts);
  for (int column = 0; column < grid.columns(); column += static_cast<int>(hn::Lanes(kCellInts))) {
    const uint32_t* first = records + column / kTallyColumns * kTallyWords +
                            row % (kTallyHeight / kCellSide) * kTallyColumns + column % kTallyColumns;
    const auto sum = [&](uint start) HWY_ATTR {
      return hn::LoadU(kCellInts, reinterpret_cast<const int32_t*>(first + start));
    };
    const CellSums cells{sum(kTallyEdge), sum(kTallyThin), sum(kTallyThinTimesX), sum(kTallyThinTimesY),
                         sum(kTallyGxx),  sum(kTallyGyy),  sum(kTallyGxy)};
    energy = hn::Add(energy, energyOf(cells.edge, cells.thin));
    setCells(cells, grid, column, row);
  }
  return hn::GetLane(hn::SumOfLanes(kCellInts, energy));
}

}  // namespace karat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
