// Transitions between buffers take each cell whole from one of the two, by RustPixel's formulas.
#include <numeric>

#include "kernel/scene/cells/buffers.h"

namespace karat {
namespace {

class GridChange {
 public:
  GridChange(CellGrid& grid, const CellGrid& to, double progress)
      : grid_(grid), to_(to), progress_(progress) {}

  void wipe(bool vertical, bool fromFarEdge) {
    const double length = lengthAlong(vertical);
    showWhere([&](uint32_t x, uint32_t y) {
      const double place = vertical ? y : x;
      return fromFarEdge ? place >= length * (1 - progress_) : place < length * progress_;
    });
  }

  void slide(bool vertical, bool towardFarEdge) {
    const size_t moved = shareOf(lengthAlong(vertical)) * (vertical ? grid_.columns() : 1);
    const auto push = [&](std::span<Cell> own, std::span<const Cell> next) {
      const size_t kept = own.size() - moved;
      std::rotate(own.begin(), own.begin() + static_cast<ptrdiff_t>(towardFarEdge ? kept : moved), own.end());
      std::ranges::copy(towardFarEdge ? next.last(moved) : next.first(moved),
                        (towardFarEdge ? own : own.subspan(kept)).begin());
    };
    if (vertical) return push(grid_.cells(), to_.cells());
    for (uint32_t y = 0; y < grid_.rows(); ++y) push(grid_.row(y), to_.row(y));
  }

  void dissolve(uint32_t seed) {
    std::vector<uint32_t> order(grid_.cells().size());
    std::iota(order.begin(), order.end(), 0);
    CellDice dice(seed);
    for (size_t count = order.size(); count > 1; --count)
      std::swap(order[count - 1], order[dice.below(count)]);
    for (const uint32_t index : std::span(order).first(shareOf(order.size())))
      grid_.cells()[index] = to_.cells()[index];
  }

  void type(std::optional<Symbol> cursor) {
    const size_t typed = shareOf(grid_.cells().size());
    std::ranges::copy(to_.cells().first(typed), grid_.cells().begin());
    if (cursor && typed < grid_.cells().size()) grid_.cells()[typed].symbol = *cursor;
  }

  void openBlinds(bool vertical, uint32_t count) {
    const uint32_t band = (lengthAlong(vertical) - 1) / count + 1;
    showWhere([&](uint32_t x, uint32_t y) {
      const uint32_t place = vertical ? y : x;
      const uint32_t index = place / band;
      return place % band < std::floor(band * std::clamp(progress_ * count - index, 0.0, 1.0));
    });
  }

  void checker(uint32_t side) {
    showWhere(
        [&](uint32_t x, uint32_t y) { return progress_ > ((x / side + y / side) % 2 == 1 ? 0.25 : 0.75); });
  }

 private:
  uint32_t lengthAlong(bool vertical) const { return vertical ? grid_.rows() : grid_.columns(); }
  size_t shareOf(size_t count) const { return static_cast<size_t>(static_cast<double>(count) * progress_); }

  template <typename Test>
  void showWhere(Test arrived) {
    for (uint32_t y = 0; y < grid_.rows(); ++y) {
      for (uint32_t x = 0; x < grid_.columns(); ++x) {
        if (arrived(x, y)) grid_.row(y)[x] = to_.row(y)[x];
      }
    }
  }

  CellGrid& grid_;
  const CellGrid& to_;
  double progress_;
};

}  // namespace

void applyTransition(const v1::CellTransition& transition, CellGrid& grid, const CellGrid& to,
                     const CellContext& context) {
  using Transition = v1::CellTransition;
  const auto size = [&](uint32_t fallback, uint32_t least) {
    if (transition.has_size() && transition.size() < least)
      fail(ErrorCode::BadInput, "size: must be at least {}", least);
    return transition.has_size() ? transition.size() : fallback;
  };
  GridChange change(
      grid, to, progressAt(context.time, transition.progress(), transition.start(), transition.duration()));
  const Transition::Kind kind = transition.kind();
  switch (kind) {
    case Transition::WIPE_LEFT:
    case Transition::WIPE_RIGHT:
      return change.wipe(false, kind == Transition::WIPE_RIGHT);
    case Transition::WIPE_UP:
    case Transition::WIPE_DOWN:
      return change.wipe(true, kind == Transition::WIPE_DOWN);
    case Transition::SLIDE_LEFT:
    case Transition::SLIDE_RIGHT:
      return change.slide(false, kind == Transition::SLIDE_RIGHT);
    case Transition::SLIDE_UP:
    case Transition::SLIDE_DOWN:
      return change.slide(true, kind == Transition::SLIDE_DOWN);
    case Transition::DISSOLVE:
      return change.dissolve(transition.has_seed() ? transition.seed() : 12345);
    case Transition::TYPEWRITER:
      if (!transition.has_cursor()) return change.type(Symbol::narrow(U'▌'));
      if (transition.cursor().empty()) return change.type(std::nullopt);
      return change.type(context.symbol("cursor", transition.cursor()));
    case Transition::BLINDS_HORIZONTAL:
    case Transition::BLINDS_VERTICAL:
      return change.openBlinds(kind == Transition::BLINDS_HORIZONTAL, size(4, 2));
    case Transition::CHECKERBOARD:
      return change.checker(size(2, 1));
    default:
      fail(ErrorCode::BadInput, "kind: is required");
  }
}

}  // namespace karat
