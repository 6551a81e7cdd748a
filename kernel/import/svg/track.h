// Distances along an outline: for text on a path, and for what a pathLength means.
#pragma once

#include "kernel/import/svg/translation.h"

namespace karat::svg {

class Track {
 public:
  Track() = default;
  // Curves become lines as they would if the outline were `detail` pixels across. `shape` pays for them.
  Track(const Outline& outline, const Affine& placing, double detail, const Element& shape,
        Translation& translation);

  double length() const { return length_; }
  // How long one unit of distance is: 1, unless the shape has a pathLength.
  double unit() const { return unit_; }
  // From a space whose x runs along the track, with its origin at the given distance.
  std::optional<Affine> frameAt(double distance) const;

 private:
  struct Leg {
    double start;
    Point from;
    Point heading;
  };

  std::vector<Leg> legs_;
  double length_ = 0;
  double unit_ = 1;
};

}  // namespace karat::svg
