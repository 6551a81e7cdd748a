// What the process keeps of atlases from frame to frame: finished tiles and parsed symbol maps. A key names
// all that its value depends on, so the cache never changes a picture.
#pragma once

#include <functional>
#include <memory>
#include <string>

namespace karat {

class SceneAssets;

inline constexpr size_t kMostKeptTileBytes = size_t{16} << 20;

struct Kept {
  std::shared_ptr<const void> value;
  size_t bytes = 0;
};

// Any thread may call it. A timed run, which may reuse nothing, always makes its own.
std::shared_ptr<const void> keptOrMade(const std::string& key, const SceneAssets& assets,
                                       const std::function<Kept()>& make);

}  // namespace karat
