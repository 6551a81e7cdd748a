// Lowers and lifts a pen by a dash pattern, as it is led along a centre line.
//
// A phase is a distance into the pattern. The caller states it afresh for each short stretch, so that no dash
// depends on whether those before it were drawn or skipped.
#pragma once

#include "kernel/outline/pen.h"

namespace karat {

class Dasher {
 public:
  // The style's dashes add up to more than zero.
  Dasher(const StrokeStyle& style, Pen& pen);

  double startingPhase() const { return startingPhase_; }
  double phaseAfter(double phase, double length) const { return std::fmod(phase + length, ends_.back()); }

  void begin(const Station& start);
  // Comes before each stretch that is in sight.
  void resume(double phase, double length);

  // As in Pen.
  void turn(Point heading);
  void curveTo(const Station& to);
  void skipTo(const Station& to, double phaseThere);
  void spinTo(Point heading);

 private:
  void seek(double phase, bool atSubpathStart);

  Pen& pen_;
  std::vector<double> ends_;  // the phase at which each dash and gap ends; dashes have even indices
  double startingPhase_;
  double slack_;
  Station here_;
  size_t index_ = 0;
  double remaining_ = 0;  // of the current dash or gap
  double dashesInSight_ = 0;
};

}  // namespace karat
