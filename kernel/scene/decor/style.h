// Reading the fields that many decorations share.
#pragma once

#include <functional>

#include "kernel/scene/decor/spots.h"
#include "kernel/scene/expansion.h"
#include "kernel/scene/ink.h"
#include "kernel/scene/split_mix.h"

namespace karat {

// An optional size, checked.
inline double sizeOr(const char* field, bool given, double value, double fallback) {
  return given ? checkedSize(field, value) : fallback;
}

// Of a field named `color`.
uint32_t requiredInk(const std::string& colour, const Palette& palette);
uint32_t inkOr(const std::string& colour, uint32_t fallback, const Palette& palette);

// For a field that takes only text.
std::string inkText(uint32_t rgba);
void setStop(v1::Stop& stop, double offset, uint32_t rgba);

// How light looks on a ground, by the rule of the glow stroke.
class Glare {
 public:
  Glare(v1::Ground::Kind ground, const Expansion& out);

  bool onLight() const { return onLight_; }
  uint32_t core(uint32_t rgba) const { return onLight_ ? deepened(rgba, 0.35) : whitened(rgba, 0.8); }
  uint32_t halo(uint32_t rgba, double alpha) const {
    return faded(onLight_ ? deepened(rgba, 0.1) : rgba, std::min(alpha, 1.0));
  }

 private:
  bool onLight_;
};

// Something that starts, lasts a while, and may come again.
class Recurrence {
 public:
  template <typename Kind>
  Recurrence(const Kind& kind, double usualDuration)
      : Recurrence(kind.start(), kind.has_duration() ? kind.duration() : usualDuration, kind.period()) {}

  double duration() const { return duration_; }
  // Calls live(progress) for each that is under way, oldest first, once `out` has afforded them all.
  void forEach(Expansion& out, double instancesEach, const std::function<void(double progress)>& live) const;

 private:
  Recurrence(double start, double duration, double period);

  double start_;
  double duration_;
  double period_;
};

// As Expansion::afford, for a count of any size.
bool affordAbout(Expansion& out, double instances);

// Makes the last part face the viewer at a spot.
void pinAt(Spot spot, bool inSpace, Expansion& out);

// Seeded numbers by SplitMix64. Each index has a stream of its own, so none depends on those before it.
class Chance {
 public:
  Chance(uint32_t seed, uint32_t index) : state_(uint64_t{seed} << 32 | index) {
    state_ = nextSplitMix(state_);
  }

  double between(double low, double high) {
    return low + (high - low) * (static_cast<double>(nextSplitMix(state_) >> 11) * 0x1p-53);
  }

 private:
  uint64_t state_;
};

}  // namespace karat
