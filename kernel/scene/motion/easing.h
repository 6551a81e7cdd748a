// The curves by which a value goes from one keyframe to the next.
#pragma once

#include "karat/v1/motion.pb.h"

namespace karat {

inline constexpr double kDefaultDampingRate = 10;

// The share of the way that is done. Exactly 0 up to a progress of 0, and exactly 1 from 1 on. DAMPED has no
// end in a track; here it is one second at the default rate, stretched to arrive.
double ease(v1::Keyframe::Easing easing, double progress);

}  // namespace karat
