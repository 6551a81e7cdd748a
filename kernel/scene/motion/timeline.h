// Tracks of keyframes -> their values at one time. Every keyframe is checked at every time, so a bad one
// cannot hide until the middle of a long range. `field` is the track's name in errors.
#pragma once

#include <array>
#include <initializer_list>

#include "kernel/scene/fields.h"

namespace karat {

using Track = google::protobuf::RepeatedPtrField<v1::Keyframe>;

// Tracks that repeat together. Those that it reads are not empty.
class Timeline {
 public:
  // For any message with a `delay` and a `repeat`.
  template <typename Animation>
  Timeline(const Animation& animation, double time, std::initializer_list<const Track*> tracks)
      : Timeline(time - checkedCoordinate("delay", animation.delay()), animation.repeat(), tracks) {}

  // The keyframes lie within the bounds, and an easing that overshoots stops at them.
  double number(const char* field, const Track& track, double least = -kLargestNumber,
                double most = kLargestNumber) const;
  // A number over 0, that changes by equal ratios in equal times.
  double ratio(const char* field, const Track& track) const;
  // Of `size` numbers. If `even`, a keyframe may give one for all.
  std::array<double, 4> numbers(const char* field, const Track& track, int size, bool even = false) const;
  uint32_t colour(const char* field, const Track& track, const Palette& palette) const;

 private:
  Timeline(double time, v1::Keyframe::Repeat repeat, std::initializer_list<const Track*> tracks);

  double time_;  // within the cycle
};

// An envelope, checked, for `count` instances.
class Swing {
 public:
  // Errors start with "envelope".
  Swing(const v1::Envelope& envelope, double time, uint32_t count);

  // From the envelope's `low` to 1.
  double level(size_t instance) const;

 private:
  bool strobe_;
  double periods_ = 0;
  double low_ = 0;
  double duty_ = 0;
  Column<double> phase_;
};

// From 0 to just under 1, for negative numbers too.
inline double fractionOf(double value) {
  const double fraction = value - std::floor(value);
  return fraction < 1 ? fraction : 0;
}

// Over 0, and large enough to divide by.
double checkedPositive(std::string_view field, double value);

}  // namespace karat
