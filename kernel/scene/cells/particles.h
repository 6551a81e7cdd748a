// A Particles item -> markers, or sprites of one cell.
#pragma once

#include "kernel/outline/outline.h"
#include "kernel/scene/expansion.h"

namespace karat {

void expand(const v1::Particles& particles, Expansion& out);

// For a camera that must fit it. It does not change with time.
Box reachOfParticles(const v1::Particles& particles, const v1::Scene& scene);

}  // namespace karat
