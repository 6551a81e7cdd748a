// Scenes for the features that no peer has: post chains, and solids under a camera.
#pragma once

#include <string>
#include <vector>

#include "karat/v1/scene.pb.h"

namespace karat::bench {

using NamedScenes = std::vector<std::pair<std::string, v1::Scene>>;

// "+bloom", "+blur10" and "+blur100" after its name.
NamedScenes postProcessed(const std::string& name, const v1::Scene& scene);

// Cities of 10,000 and 100,000 blocks, at 1920x1080.
NamedScenes cityWorkloads(uint64_t seed);

}  // namespace karat::bench
