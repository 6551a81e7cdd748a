// Filling a part with markers or lines, flat or in space.
#pragma once

#include <span>

#include "kernel/draw/shape_maker.h"
#include "kernel/scene/decor/gauge.h"

namespace karat {

inline void appendSpot(Numbers& column, Spot spot, bool inSpace) {
  column.Add(spot.x);
  column.Add(spot.y);
  if (inSpace) column.Add(spot.z);
}

// Appends to a column that holds one value for as long as all are the same.
template <typename T>
void appendValue(google::protobuf::RepeatedField<T>& column, int index, T value) {
  if (column.size() < index || index == 1) {
    if (value == column[0]) return;
    column.Resize(index, T{column[0]});
  }
  column.Add(value);
}

class MarkerWriter {
 public:
  MarkerWriter(v1::Item& item, bool inSpace, v1::Quads::Shape shape = v1::Quads::CIRCLE)
      : quads_(inSpace ? item.mutable_points3d() : item.mutable_quads()), inSpace_(inSpace) {
    quads_->set_shape(shape);
  }

  void add(Spot centre, double radius, uint32_t rgba, double aa = kDefaultAa, double inner = 0) {
    appendSpot(*quads_->mutable_centers(), centre, inSpace_);
    appendValue(*quads_->mutable_radius(), size_, radius);
    appendValue(*quads_->mutable_inner(), size_, inner);
    appendValue(*quads_->mutable_aa(), size_, aa);
    appendValue(*quads_->mutable_rgba(), size_++, rgba);
  }

  // Light that fades from the centre to nothing at `reach`.
  void addGlow(Spot centre, double reach, uint32_t rgba, const Gauge& gauge) {
    add(centre, reach / 2, rgba, gauge.softness(reach / 2, centre));
  }

 private:
  v1::Quads* quads_;
  bool inSpace_;
  int size_ = 0;
};

class LineWriter {
 public:
  LineWriter(v1::Item& item, bool inSpace, v1::Lines::Cap cap)
      : lines_(inSpace ? item.mutable_lines3d() : item.mutable_lines()), inSpace_(inSpace) {
    lines_->set_cap(cap);
  }

  size_t size() const { return size_; }
  void reserve(int lines) { lines_->mutable_points()->Reserve(lines * (inSpace_ ? 6 : 4)); }

  void add(Spot from, Spot to, double width, uint32_t rgba, double aa = kDefaultAa) {
    appendSpot(*lines_->mutable_points(), from, inSpace_);
    appendSpot(*lines_->mutable_points(), to, inSpace_);
    appendValue(*lines_->mutable_width(), size_, width);
    appendValue(*lines_->mutable_aa(), size_, aa);
    appendValue(*lines_->mutable_rgba(), size_++, rgba);
  }

  // A polyline of butt lines. Two half-covered ends blend to less than one whole, so the lines overlap by
  // just what hides their seams.
  void addRun(std::span<const Spot> spots, double width, uint32_t rgba, const Gauge& gauge,
              double aa = kDefaultAa) {
    double overlap = 0;
    if (spots.size() > 2) {
      const double alpha =
          (rgba & 0xff) / 255.0 * std::min(width * gauge.pixelsPerSize(spots[0]) / (2.5 * aa), 1.0);
      const double pixels = aa * (4.0 / 3) * (1 / (1 + std::sqrt(1 - alpha)) - 0.5);
      overlap = pixels / std::max(gauge.pixelsPerUnit(spots[0]), 1 / kLargestNumber);
    }
    for (size_t i = 1; i < spots.size(); ++i) {
      const double length = distanceBetween(spots[i - 1], spots[i]);
      const Spot more = (spots[i] - spots[i - 1]) * (length > overlap ? overlap / length : 0);
      add(i > 1 ? spots[i - 1] - more : spots[0], i + 1 < spots.size() ? spots[i] + more : spots[i], width,
          rgba, aa);
    }
  }

 private:
  v1::Lines* lines_;
  bool inSpace_;
  int size_ = 0;
};

}  // namespace karat
