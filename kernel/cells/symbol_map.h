// RustPixel's layered_symbol_map.json: where each symbol lies in an atlas's layers, at three sizes.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "kernel/draw/draw_list.h"

namespace karat {

struct SymbolMap {
  static constexpr double kDefaultUnit = 32;

  // It is not empty, and lies within a layer that the map lists.
  struct Mip {
    uint32_t layer;
    PixelRect part;
  };

  double unit = kDefaultUnit;
  uint32_t layerSize = 0;
  std::vector<std::string> layerFiles;
  std::unordered_map<std::string, std::array<Mip, 3>> symbols;
};

// Errors start with a key.
SymbolMap readSymbolMap(std::string_view json);

}  // namespace karat
