// Which pixels a shape may put ink on.

ARRAY_AT(Shapes, Shape, 8);

uvec2 lowCornerOf(Shape shape) { return uvec2(shape.boundsLow & 0xffffu, shape.boundsLow >> 16); }
uvec2 highCornerOf(Shape shape) { return uvec2(shape.boundsHigh & 0xffffu, shape.boundsHigh >> 16); }

bool mayTouch(Shape shape, uvec2 corner, uvec2 size) {
  if (any(greaterThanEqual(corner, highCornerOf(shape))) || any(greaterThanEqual(lowCornerOf(shape), corner + size))) return false;

  uint kind = shape.style & kKindMask;
  if (kind != kBox && kind != kCapsule && kind != kGlowSegment && kind != kInDepth) return true;
  precise vec2 middle = vec2(corner) + 0.5f * vec2(size);
  precise vec2 reach = 0.5f * vec2(size) - (0.5f - kCullingSlack);
  precise float most = shape.girth * kCullingGrowth + reach.x * abs(shape.axisY) + reach.y * abs(shape.axisX);
  return abs(across(shape, middle.x, middle.y)) < most;
}

uvec2 minusOrZero(uvec2 a, uvec2 b) { return a - min(a, b); }

// See kEntryIndexBits. The shape's bounds reach into the cell.
uint entryOf(uint index, Shape shape, uvec2 cellCorner) {
  uvec2 before = minusOrZero(lowCornerOf(shape), cellCorner);
  uvec2 after = minusOrZero(cellCorner + (1u << kCellShift), highCornerOf(shape));
  return index | (before.x >> 5 | (after.x >> 5) << 1 | (before.y >> 3) << 2 | (after.y >> 3) << 5) << kEntryIndexBits;
}

bool entryMayTouch(uint entry, uvec2 groupInCell) {
  uint margins = entry >> kEntryIndexBits;
  return (margins >> groupInCell.x & 1u) == 0u && (margins >> 2 & 7u) <= groupInCell.y && (margins >> 5) + groupInCell.y <= 7u;
}
