// A Cells item -> its buffers as grids, at one time.
#pragma once

#include <functional>

#include "kernel/scene/cells/styles.h"

namespace karat {

// Errors start with a field of the buffer.
CellGrid buildGrid(const v1::CellBuffer& buffer, CellContext& context);

// In columns and rows.
Point sizeWithoutPictures(const v1::CellBuffer& buffer, CellContext& context);

// Of all layers.
uint32_t countSprites(const v1::Cells& cells);

struct SpriteCells {
  const v1::Sprite& sprite;
  uint32_t number;  // among those, as they are given
  CellGrid grid;
  uint32_t alpha;
};

// Checks every sprite, and visits those that show, from the bottom up. The visitor's errors, too, get the
// sprite's path.
void forEachSprite(const v1::Cells& cells, CellContext& context,
                   const std::function<void(const SpriteCells&)>& visit);

// These two are in effects.cpp and transitions.cpp.
void applyEffect(const v1::CellEffect& effect, CellGrid& grid, CellContext& context);
// The grids have one size.
void applyTransition(const v1::CellTransition& transition, CellGrid& grid, const CellGrid& to,
                     const CellContext& context);

// RustPixel's generator for effects and transitions.
class CellDice {
 public:
  explicit CellDice(uint32_t seed) : state_(seed) {}
  uint32_t below(size_t bound) {
    state_ = state_ * 1103515245 + 12345;
    return static_cast<uint32_t>(state_ % bound);
  }

 private:
  uint32_t state_;
};

}  // namespace karat
