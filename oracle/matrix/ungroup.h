// Takes a scene's groups apart, so that blame can name an item inside one.
#pragma once

#include <cstdint>
#include <vector>

#include "karat/v1/scene.pb.h"

namespace karat {

struct UngroupedScene {
  // Each item stands in its layer, inside its own copy of the groups that held it. So it puts ink where it
  // did, though the inks no longer blend as they did.
  v1::Scene scene;
  // By layer and item: its index in the original layer, and then in each group on the way to it.
  std::vector<std::vector<std::vector<uint32_t>>> origins;
};

// A group with a blur, a shadow, a mask or a long clip path stays whole, since each copy would repeat that
// work.
UngroupedScene ungroup(const v1::Scene& scene);

}  // namespace karat
