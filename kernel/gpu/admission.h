// The test that a device must pass before it draws anything for a user.
#pragma once

#include "kernel/draw/draw_list.h"

namespace karat {

// A small frame that takes every path through every shader. Its large, sharp shapes magnify the last bit of a
// float into whole levels, so a device that fuses or rounds differently gives other bytes.
DrawList admissionProbe();

}  // namespace karat
