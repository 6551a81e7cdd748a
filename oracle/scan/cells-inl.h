// The scan's vector kernel that turns cells' sums into Cells. A lane is a cell.
#if defined(KARAT_ORACLE_SCAN_CELLS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef KARAT_ORACLE_SCAN_CELLS_INL_H_
#undef KARAT_ORACLE_SCAN_CELLS_INL_H_
#else
#define KARAT_ORACLE_SCAN_CELLS_INL_H_
#endif

#include "oracle/scan/rows-inl.h"

HWY_BEFORE_NAMESPACE();
namespace karat::HWY_NAMESPACE {

// The cells that one vector of pixels spans.
constexpr hn::CappedTag<int32_t, kLanes / kCellSide> kCellInts;
constexpr hn::Rebind<float, decltype(kCellInts)> kCellFloats;
using CellInts = hn::Vec<decltype(kCellInts)>;
using CellFloats = hn::Vec<decltype(kCellFloats)>;

// Integer sums over each cell, of the numbers that contrast.h gives each pixel.
struct CellSums {
  CellInts edge;
  CellInts thin;        // of its size, whatever its sign
  CellInts thinTimesX;  // x and y count from the cell's first pixel
  CellInts thinTimesY;
  CellInts gxx;  // products of thin's Scharr gradients
  CellInts gyy;
  CellInts gxy;
};

// See Cell.
template <typename Ints>
HWY_INLINE Ints energyOf(Ints edge, Ints thin) {
  return hn::Max(edge, hn::ShiftLeft<2>(thin));
}

// The direction is the minor eigenvector of the gradients' structure tensor. Division and square roots are
// exactly rounded, so every machine agrees.
HWY_INLINE void setCells(const CellSums& sums, CellGrid& grid, int column, int row) {
  const auto all = [](float value) HWY_ATTR { return hn::Set(kCellFloats, value); };
  const auto real = [](CellInts value) HWY_ATTR { return hn::ConvertTo(kCellFloats, value); };
  const auto isThin = hn::And(hn::Gt(sums.thin, hn::Set(kCellInts, kLeastThinInLine - 1)),
                              // The fold of a gradient stands out from its neighbours too, but by less than
                              // half of its cell's edges.
                              hn::Gt(hn::ShiftLeft<3>(sums.thin), sums.edge));
  // Of twice the gradients' angle, unnormalised.
  const CellFloats cosine = real(hn::Sub(sums.gxx, sums.gyy));
  const CellFloats sine = real(hn::Add(sums.gxy, sums.gxy));
  const CellFloats least = hn::Mul(all(kLeastCoherenceInLine), real(hn::Add(sums.gxx, sums.gyy)));
  const CellFloats sineSquared = hn::Mul(sine, sine);
  const CellFloats spreadSquared = hn::Add(hn::Mul(cosine, cosine), sineSquared);
  const auto isLine =
      hn::And(isThin, hn::RebindMask(kCellInts, hn::Gt(spreadSquared, hn::Mul(least, least))));

  // Only cells without a line have divisors under 1.
  const CellFloats major = hn::Max(hn::Add(hn::Abs(cosine), hn::Sqrt(spreadSquared)), all(1));
  const CellFloats toUnit =
      hn::Div(all(Cell::kDirectionUnit), hn::Sqrt(hn::Add(hn::Mul(major, major), sineSquared)));
  const CellFloats toPosition = hn::Div(all(Cell::kPositionUnit), hn::Max(real(sums.thin), all(1)));
  const CellFloats along = hn::Mul(major, toUnit);
  const CellFloats aside = hn::Mul(hn::Neg(sine), toUnit);
  const auto steep = hn::Ge(cosine, all(0));

  const auto whole = [](CellFloats value) HWY_ATTR { return hn::ConvertTo(kCellInts, value); };
  const auto centre = [&](CellInts moment) HWY_ATTR {
    return whole(hn::Add(hn::Mul(real(moment), toPosition), all(0.5F * Cell::kPositionUnit)));
  };
  const auto set = [&](CellGrid::Field field, CellInts value) HWY_ATTR {
    constexpr hn::Rebind<int16_t, decltype(kCellInts)> kFields;
    hn::StoreU(hn::DemoteTo(kFields, hn::IfThenElseZero(isLine, value)), kFields,
               grid.field(field, column, row));
  };
  set(CellGrid::Energy, energyOf(sums.edge, sums.thin));
  set(CellGrid::DirectionX, whole(hn::IfThenElse(steep, aside, along)));
  set(CellGrid::DirectionY, whole(hn::IfThenElse(steep, along, aside)));
  set(CellGrid::CentreX, centre(sums.thinTimesX));
  set(CellGrid::CentreY, centre(sums.thinTimesY));
}

}  // namespace karat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
