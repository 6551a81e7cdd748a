// Seeded scenes of graphs and decorations, some with keyframes. They move for the first few seconds.
#pragma once

#include <string>

#include "karat/v1/scene.pb.h"

namespace karat::test {

inline constexpr uint32_t kDecorKinds = 15;
inline constexpr uint32_t kDecorSide = 64;

// One flat item as JSON, in and around a square of that side.
std::string randomDecoration(uint32_t kind, uint64_t seed);

// A few of them, in screen space or under a moving camera.
v1::Scene randomDecorScene(uint64_t seed);

}  // namespace karat::test
