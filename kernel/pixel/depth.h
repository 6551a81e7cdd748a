// How deep a pixel lies inside a shape's outer rim, in band widths: see shape.h. These are exact signed
// distances, so depth changes by no more than the distance moved, which culling relies on.
// (x, y) is a pixel's centre in the frame.

PIXEL_FN F along(Shape shape, F x, F y) { return (x - shape.x) * shape.axisX + (y - shape.y) * shape.axisY; }
PIXEL_FN F across(Shape shape, F x, F y) { return (y - shape.y) * shape.axisX - (x - shape.x) * shape.axisY; }

// Round shapes are never turned, which spares them half the multiplications.
PIXEL_FN F squaredRadius(Shape shape, F x, F y) {
  F u = (x - shape.x) * shape.axisX;
  F v = (y - shape.y) * shape.axisX;
  return u * u + v * v;
}

PIXEL_FN F discDepth(Shape shape, F x, F y) {
  return shape.reach - root(squaredRadius(shape, x, y), shape.reach > kRoughRootReach);
}

PIXEL_FN F ringDepth(Shape shape, F x, F y) {
  return shape.girth - abs(root(squaredRadius(shape, x, y), true) - shape.reach);
}

PIXEL_FN bool isBox(uint kind) { return kind == kBox || kind == kCapsule || kind == kRoundedSquare; }

// Boxes, capsules and rounded squares differ only in these two. Even a sharp corner's rim is round.
PIXEL_FN float halfHeightOf(Shape shape) {
  return (shape.style & kKindMask) == kRoundedSquare ? shape.reach : shape.girth;
}
PIXEL_FN float cornerOf(Shape shape) { return (shape.style & kKindMask) == kBox ? 0.5f : shape.girth; }

// Gives the coverage of boxDepth wherever the ends are further than a corner's radius, and a band, away.
PIXEL_FN F boxSideDepth(Shape shape, F x, F y) { return halfHeightOf(shape) - abs(across(shape, x, y)); }

PIXEL_FN F boxDepth(Shape shape, F x, F y) {
  float corner = cornerOf(shape);
  F end = shape.reach - abs(along(shape, x, y));
  F side = boxSideDepth(shape, x, y);
  F rounded = corner - hypotenuse(corner - end, corner - side, corner > kRoughRootReach);
  return select(max(end, side) < corner, rounded, min(end, side));
}

PIXEL_FN F triangleDepth(Shape shape, F x, F y) {
  const float kInverseRoot5 = 0.4472136f;
  float r = shape.reach;
  F u = abs(along(shape, x, y));
  F v = across(shape, x, y);
  F flank = (r * kInverseRoot5 + 0.5f) - (u + u - v) * kInverseRoot5;
  F base = (r + 0.5f) - v;
  // Runs from 0 at the apex to 5r at the foot of the flank.
  F descent = u + 2.0f * (v + r);
  B pastApex = descent < 0.0f;
  B pastFoot = both(descent > 5.0f * r, u > r);
  F pastCorner = 0.5f - hypotenuse(select(pastApex, u, u - r), select(pastApex, v + r, v - r), false);
  return select(pastApex, pastCorner, select(pastFoot, pastCorner, min(flank, base)));
}

// The distance outward from a circle through the origin, in a form that never subtracts two vast numbers.
PIXEL_FN F offsetFromCurve(float curvature, F u, F v) {
  F twice = u + u + curvature * (u * u + v * v);
  return twice * reciprocal(1.0f + root(max(1.0f + twice * curvature, 0.0f), true));
}

PIXEL_FN F vastDepth(Shape shape, F x, F y) {
  F u = along(shape, x, y);
  F v = across(shape, x, y);
  if ((shape.style & kKindMask) == kVastRing) return shape.girth - abs(offsetFromCurve(shape.reach, u, v));
  return 0.0f - offsetFromCurve(shape.reach, u, max(abs(v) - shape.girth, 0.0f));
}

PIXEL_FN F depthIn(Shape shape, uint kind, F x, F y) {
  if (kind == kDisc) return discDepth(shape, x, y);
  if (isBox(kind)) return boxDepth(shape, x, y);
  if (kind == kRing) return ringDepth(shape, x, y);
  if (kind == kTriangle) return triangleDepth(shape, x, y);
  return vastDepth(shape, x, y);
}

// Not a depth: a glow stroke takes the least of these over its segments, and then one root.
PIXEL_FN F squaredDistanceToSegment(Shape shape, F x, F y) {
  F u = max(abs(along(shape, x, y)) - shape.reach, 0.0f);
  F v = across(shape, x, y);
  return u * u + v * v;
}

const float kBeyondAnyGlow = 1e30f;

PIXEL_FN B insideBounds(Shape shape, F x, F y) {
  U low = U(shape.boundsLow);
  U high = U(shape.boundsHigh);
  return both(both(x > toFloat(low & 0xffffu), x < toFloat(high & 0xffffu)),
              both(y > toFloat(low >> 16), y < toFloat(high >> 16)));
}
