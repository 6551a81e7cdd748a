// Where a pixel lies along a gradient, and the colour there.

struct PaintPoint {
  F u;
  F v;
};

PIXEL_FN PaintPoint paintPointOf(PaintRecord paint, F x, F y) {
  PaintPoint point;
  point.u = x * paint.paintFromCanvas[0] + y * paint.paintFromCanvas[2] + paint.paintFromCanvas[4];
  point.v = x * paint.paintFromCanvas[1] + y * paint.paintFromCanvas[3] + paint.paintFromCanvas[5];
  return point;
}

// What a two-circle gradient gives where no circle passes. Every real offset is far above it.
const float kNoOffset = -1e30f;

// The last circle through the point whose radius is not negative.
PIXEL_FN F twoCircleOffset(PaintRecord paint, F u, F v) {
  precise float radius = paint.values[1];
  precise float growth = paint.values[2];
  precise F b = u * paint.values[0] + radius * growth;
  precise F c = u * u + v * v - radius * radius;
  precise F discriminant = b * b - c * (paint.values[0] * paint.values[0] - growth * growth);
  // This way of writing the two roots subtracts nothing, so neither loses precision.
  precise F size = max(abs(b) + root(max(discriminant, 0.0f), true), 1e-12f);
  precise F sense = select(b < 0.0f, F(-1.0f), F(1.0f));
  precise F near = min(max(c * reciprocal(size) * sense, -1e20f), 1e20f);
  precise F far = paint.values[3] == 0.0f ? near : size * paint.values[3] * sense;
  precise F nearRadius = radius + near * growth;
  precise F farRadius = radius + far * growth;
  // The tolerance keeps the focus itself, where the radius is 0 give or take rounding.
  F best =
      max(select(nearRadius > -1e-6f, near, F(kNoOffset)), select(farRadius > -1e-6f, far, F(kNoOffset)));
  return select(discriminant < 0.0f, F(kNoOffset), best);
}

// Clockwise from the first axis, from 0 to 1, within 2e-6.
PIXEL_FN F turnsOf(F u, F v) {
  F tangent = min(abs(u), abs(v)) * reciprocal(max(max(abs(u), abs(v)), 1e-20f));
  F square = tangent * tangent;
  F inOctant =
      tangent *
      (0.15913365f +
       square * (-0.052569349f + square * (0.028671947f + square * (-0.013550973f + square * 0.003316513f))));
  F inQuadrant = select(abs(v) > abs(u), 0.25f - inOctant, inOctant);
  F inHalf = select(u < 0.0f, 0.5f - inQuadrant, inQuadrant);
  return select(v < 0.0f, 1.0f - inHalf, inHalf);
}

PIXEL_FN F concentricOffset(PaintRecord paint, F squaredDistance) {
  return nearestRoot(squaredDistance) * paint.values[0] + paint.values[1];
}

// `kind` is the paint's; passing it apart lets a lane make it a constant.
PIXEL_FN F gradientOffset(PaintRecord paint, uint kind, F x, F y) {
  PaintPoint at = paintPointOf(paint, x, y);
  if (kind == kLinear) return at.u;
  if (kind == kConcentric) return concentricOffset(paint, at.u * at.u + at.v * at.v);
  if (kind == kSweep) return turnsOf(at.u, at.v) * paint.values[0];
  return twoCircleOffset(paint, at.u, at.v);
}

// Padding needs nothing, because a ramp's first and last pieces are constant.
PIXEL_FN F extendedOffset(PaintRecord paint, F offset) {
  uint extend = paint.flags & kExtendMask;
  if (extend == kRepeat) return offset - floor(offset);
  if (extend == kReflect) return abs(offset - 2.0f * floor(offset * 0.5f + 0.5f));
  return offset;
}

struct Tint {
  Ink ink;
  F alpha;
};

PIXEL_FN Tint tintOf(const float channels[4]) {
  Tint tint;
  tint.ink.red = F(channels[0]);
  tint.ink.green = F(channels[1]);
  tint.ink.blue = F(channels[2]);
  tint.alpha = F(channels[3]);
  return tint;
}

PIXEL_FN Tint slopedTint(F start, Tint base, Tint slope, F offset) {
  precise F past = offset - start;
  Tint tint;
  tint.ink.red = base.ink.red + past * slope.ink.red;
  tint.ink.green = base.ink.green + past * slope.ink.green;
  tint.ink.blue = base.ink.blue + past * slope.ink.blue;
  tint.alpha = base.alpha + past * slope.alpha;
  return tint;
}

PIXEL_FN Tint rampTint(RampPiece piece, F offset) {
  return slopedTint(F(piece.start), tintOf(piece.base), tintOf(piece.slope), offset);
}

PIXEL_FN Pixel blendGradient(Pixel pixel, uint kind, F offset, Tint tint, F opacity) {
  precise F whole = tint.alpha * opacity;
  return blend(pixel, tint.ink, kind == kTwoCircles ? select(offset > kNoOffset, whole, F(0.0f)) : whole);
}
