// A rounded rectangle under a Gaussian blur. Lengths are in sigmas.

// The normal distribution's share between 0 and x, within 3e-4; exactly a half from kBlurredRectReach on.
PIXEL_FN F normalShare(F x) {
  F t = min(max(x * (1.001f / kBlurredRectReach), -1.0f), 1.0f);
  F s = t * t;
  F bulge = 0.89615749f +
            s * (-1.9463268f + s * (3.1636201f + s * (-3.6291622f + s * (2.5688139f - s * 0.81607702f))));
  return t * (0.5f + (1.0f - s) * bulge);
}

// A strip from -halfWidth to halfWidth, blurred, at x.
PIXEL_FN F blurredStrip(F halfWidth, F x) { return normalShare(halfWidth - x) + normalShare(halfWidth + x); }

// Near a corner the shape is a stack of thin rectangles, each of which blurs in closed form. They are laid
// across the steeper direction of the arc, where their lengths change least.
PIXEL_FN F blurredCorner(F x, F y, F halfX, F halfY, float radius) {
  const int kSlabs = 8;
  F low = max(y - kBlurredRectReach, 0.0f - halfY);
  F thickness = max(min(y + kBlurredRectReach, halfY) - low, 0.0f) * 0.125f;
  F sum = F(0.0f);
  F before = normalShare(low - y);
  for (int slab = 0; slab < kSlabs; ++slab) {
    F intoArc = max(abs(low + 0.5f * thickness) - (halfY - radius), 0.0f);
    F halfLength = (halfX - radius) + root(max((radius - intoArc) * (radius + intoArc), 0.0f), true);
    low = low + thickness;
    F after = normalShare(low - y);
    sum = sum + (after - before) * blurredStrip(halfLength, x);
    before = after;
  }
  return sum;
}

PIXEL_FN F blurredRectAlpha(PaintRecord paint, F x, F y) {
  PaintPoint at = paintPointOf(paint, x, y);
  F u = abs(at.u);
  F v = abs(at.v);
  F halfU = F(paint.values[0]);
  F halfV = F(paint.values[1]);
  F alpha = blurredStrip(halfU, u) * blurredStrip(halfV, v);

  precise F pastU = u - halfU;
  precise F pastV = v - halfV;
  precise float cornerZone = 0.0f - (paint.values[2] + kBlurredRectReach);
  B nearCorner = min(pastU, pastV) > cornerZone;
  if (paint.values[2] > 0.0f && anyLane(nearCorner)) {
    B swap = pastV > pastU;
    alpha = select(nearCorner,
                   blurredCorner(select(swap, v, u), select(swap, u, v), select(swap, halfV, halfU),
                                 select(swap, halfU, halfV), paint.values[2]),
                   alpha);
  }
  return saturate(alpha);
}
