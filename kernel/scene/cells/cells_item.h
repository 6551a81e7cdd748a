// A Cells item -> a batch for each buffer. Cells with a scale of their own get one each.
#pragma once

#include "kernel/outline/outline.h"
#include "kernel/scene/vector/vector_job.h"

namespace karat {

void lowerItem(const v1::Cells& cells, const v1::Scene& scene, double time, const VectorJob& job);

// For a camera that must fit it. No asset is read, so a buffer's pictures count only through its columns and
// rows.
Box boundsOfCells(const v1::Cells& cells, const v1::Scene& scene);

// These three are in the item's pixels.
Point unitOf(const v1::Cells& cells, double fallback);
inline Point cellSizeOf(Point unit, bool tui) { return {unit.x, tui ? 2 * unit.y : unit.y}; }
inline Point cornerOfSprite(const v1::Sprite& sprite, Point cell) {
  return {sprite.x() + sprite.column() * cell.x, sprite.y() + sprite.row() * cell.y};
}

}  // namespace karat
