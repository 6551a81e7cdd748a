// RustPixel's particle system as a function of time. Only the particles that may still be alive are stepped,
// so a late moment costs no more than an early one.
#pragma once

#include <array>
#include <functional>
#include <vector>

#include "kernel/outline/outline.h"
#include "kernel/scene/fields.h"

namespace karat {

class Xoshiro;

struct Particle {
  uint64_t number;  // in order of birth
  Point at;
  double size;
  double spin;
  uint32_t rgba;
  double share;  // of its life that is over
};

// Errors start with a field of the item.
class Emitter {
 public:
  Emitter(const v1::Particles& particles, const Palette& palette);

  // No more than this many are alive.
  double mostAlive(double time) const;
  // The oldest first.
  void forEachAlive(double time, const std::function<void(const Particle&)>& visit) const;
  // About where they go, judged by a sample.
  Box reach() const;

 private:
  struct Range {
    double low;
    double high;
  };
  // What goes from one value to another in a particle's life.
  struct Course {
    double start;
    double end;
    double variety;
  };
  struct Waypoint {
    double time;
    Point at;
  };

  static Range readRange(const char* field, const Numbers& numbers, double fallback, bool mayBeNegative);
  Point placeAt(double step) const;
  double stepsUntil(double time) const;
  double bornBy(double step) const;
  double longestLife() const;
  std::optional<Particle> follow(uint64_t number, double birth, double now, Xoshiro& random) const;

  const v1::Particles& particles_;
  double lastEmittingStep_;
  Range life_;
  Range speed_;
  Range gravity_;
  Range radial_;
  Range tangential_;
  std::array<Course, 6> courses_{};  // size, spin, red, green, blue and alpha
  std::vector<Waypoint> route_;
};

}  // namespace karat
