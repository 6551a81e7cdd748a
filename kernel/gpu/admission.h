// The test that a device must pass before it draws anything for a user.
#pragma once

#include "kernel/draw/draw_list.h"

namespace karat {

// Small frames that together take every path through every shader. Their large, sharp shapes magnify the last
// bit of a float into whole levels, so a device that fuses or rounds differently gives other bytes.
DrawList admissionProbe();
DrawList effectProbe();
DrawList depthProbe();

// For their glows.
Buffer<GlowLadder> probeLadders();

}  // namespace karat
