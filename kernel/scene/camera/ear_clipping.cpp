// Cuts off one corner at a time: any that turns outward, and whose triangle holds no corner that turns
// inward.
#include "kernel/scene/camera/ear_clipping.h"

#include <array>
#include <vector>

namespace karat {
namespace {

class EarClipper {
 public:
  explicit EarClipper(std::span<const Point> corners)
      : corners_(corners), sense_(signedArea(corners) < 0 ? -1 : 1) {
    const auto count = static_cast<uint32_t>(corners.size());
    for (uint32_t i = 0; i < count; ++i) {
      // A repeated corner hides which way the outline turns there.
      if (turnAt((i + count - 1) % count, i, (i + 1) % count) <= 0) inward_.push_back(i);
    }
    std::ranges::sort(inward_, {}, [&](uint32_t corner) { return corners[corner].x; });
  }

  void run(uint32_t* triangles, const Cancellation& cancellation) {
    const auto count = static_cast<uint32_t>(corners_.size());
    if (inward_.empty()) {
      for (uint32_t i = 2; i < count; ++i)
        triangles = std::ranges::copy(std::array{0U, i - 1, i}, triangles).out;
      return;
    }
    next_.resize(count);
    for (uint32_t i = 0; i < count; ++i) next_[i] = (i + 1) % count;

    uint32_t before = 0;
    for (uint32_t left = count, refused = 0, turns = 0; left > 2; before = next_[before]) {
      if (++turns % 1024 == 0) cancellation.throwIfFired();
      const uint32_t tip = next_[before];
      const uint32_t after = next_[tip];
      // Only an outline that crosses itself can run out of ears, and then any corner will do.
      if (refused <= count && !isEar(before, tip, after)) {
        refused = refused < left ? refused + 1 : count + 1;
        continue;
      }
      triangles = std::ranges::copy(std::array{before, tip, after}, triangles).out;
      next_[before] = after;
      next_[tip] = kCutOff;
      if (refused <= count) refused = 0;
      --left;
    }
  }

 private:
  static constexpr uint32_t kCutOff = UINT32_MAX;

  double turnAt(uint32_t before, uint32_t at, uint32_t after) const {
    return sense_ * cross(corners_[at] - corners_[before], corners_[after] - corners_[at]);
  }

  bool isEar(uint32_t before, uint32_t tip, uint32_t after) const {
    const double turn = turnAt(before, tip, after);
    if (turn <= 0) return turn == 0;
    const auto [west, east] = std::minmax({corners_[before].x, corners_[tip].x, corners_[after].x});
    const auto coincides = [&](uint32_t a, uint32_t b) {
      return corners_[a].x == corners_[b].x && corners_[a].y == corners_[b].y;
    };
    for (auto other =
             std::ranges::lower_bound(inward_, west, {}, [&](uint32_t corner) { return corners_[corner].x; });
         other != inward_.end() && corners_[*other].x <= east; ++other) {
      if (next_[*other] != kCutOff && turnAt(before, tip, *other) >= 0 && turnAt(tip, after, *other) >= 0 &&
          turnAt(after, before, *other) >= 0 && !coincides(*other, before) && !coincides(*other, tip) &&
          !coincides(*other, after))
        return false;
    }
    return true;
  }

  std::span<const Point> corners_;
  double sense_;
  std::vector<uint32_t> inward_;  // from west to east
  std::vector<uint32_t> next_;
};

}  // namespace

double signedArea(std::span<const Point> corners) {
  double twice = 0;
  for (size_t i = 2; i < corners.size(); ++i)
    twice += cross(corners[i - 1] - corners[0], corners[i] - corners[0]);
  return twice / 2;
}

void triangulate(std::span<const Point> corners, uint32_t* triangles, const Cancellation& cancellation) {
  EarClipper(corners).run(triangles, cancellation);
}

}  // namespace karat
