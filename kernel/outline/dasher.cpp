#include "kernel/outline/dasher.h"

#include <numeric>
#include <utility>

namespace karat {

Dasher::Dasher(const StrokeStyle& style, Pen& pen)
    : pen_(pen), ends_(style.dashes.begin(), style.dashes.end()) {
  if (ends_.size() % 2 != 0) ends_.insert(ends_.end(), style.dashes.begin(), style.dashes.end());
  double shortest = HUGE_VAL;
  for (const double length : ends_) {
    if (length > 0) shortest = std::min(shortest, length);
  }
  // A dash that should end on a corner must not creep round it through rounding.
  slack_ = 1e-9 * std::min(shortest, style.width);
  std::partial_sum(ends_.begin(), ends_.end(), ends_.begin());
  startingPhase_ = phaseAfter(0, style.dashOffset);
  if (startingPhase_ < 0) startingPhase_ = phaseAfter(startingPhase_, ends_.back());
}

void Dasher::begin(const Station& start) {
  here_ = start;
  seek(startingPhase_, true);
}

void Dasher::seek(double phase, bool atSubpathStart) {
  // What ends just here is over, unless it also starts here: a dash of no length still has its caps.
  index_ = static_cast<size_t>(std::ranges::lower_bound(ends_, phase) - ends_.begin());
  if (ends_[index_] == phase && phase > 0) ++index_;
  remaining_ = ends_[index_] - phase;
  if (index_ % 2 == 0) pen_.lower(here_, atSubpathStart);
}

void Dasher::resume(double phase, double length) {
  const double period = ends_.back();
  dashesInSight_ += length / period * static_cast<double>(ends_.size()) / 2;
  if (dashesInSight_ > kMostDashes) {
    fail(ErrorCode::OverLimit, "dashes: make more than the limit of {} dashes in view", kMostDashes);
  }
  const double stated = ends_[index_] - phase;
  remaining_ = stated + period * std::floor((remaining_ - stated) / period + 0.5);
}

void Dasher::turn(Point heading) {
  here_.heading = heading;
  if (pen_.isDown()) pen_.turn(heading);
}

void Dasher::curveTo(const Station& to) {
  const Station from = std::exchange(here_, to);
  const Point chord = to.at - from.at;
  const Point swing = to.heading - from.heading;
  // An arc is longer than its chord by a 24th of the square of its angle.
  const double length = lengthOf(chord) * (1 + dot(swing, swing) / 24);
  while (std::max(remaining_, 0.0) < length - slack_) {
    Station cut = from;
    if (remaining_ > slack_) {
      const double share = remaining_ / length;
      const Point heading = from.heading + swing * share;
      cut = {from.at + chord * share, heading * (1 / lengthOf(heading))};
      if (pen_.isDown()) pen_.curveTo(cut);
    }
    if (pen_.isDown()) {
      pen_.lift();
    } else {
      pen_.lower(cut, false);
    }
    index_ = (index_ + 1) % ends_.size();
    remaining_ += ends_[index_] - (index_ == 0 ? 0 : ends_[index_ - 1]);
  }
  if (pen_.isDown()) pen_.curveTo(to);
  remaining_ -= length;
}

// The joins at either end may reach into sight, so a dash that runs on past a corner is kept for a short way.
void Dasher::skipTo(const Station& to, double phaseThere) {
  if (pen_.isDown()) {
    if (remaining_ > slack_) pen_.skipTo(here_);
    pen_.lift();
  }
  here_ = to;
  seek(phaseThere, false);
  const double begun = phaseThere - (index_ == 0 ? 0 : ends_[index_ - 1]);
  if (!pen_.isDown()) return;
  if (begun > slack_) {
    pen_.skipTo(to);
    return;
  }
  // It starts just here, so it belongs to what follows, and takes its heading from that.
  pen_.lift();
  index_ = (index_ + ends_.size() - 1) % ends_.size();
  remaining_ = 0;
}

void Dasher::spinTo(Point heading) {
  here_.heading = heading;
  if (pen_.isDown()) pen_.spinTo(heading);
}

}  // namespace karat
