// Drawing on the samples of a depth target: see depth_record.h. (x, y) is a pixel's centre, and `which`
// counts its samples.

struct Sample {
  Pixel pixel;
  F nearness;
};

// What a shape puts on one pixel.
struct Fragment {
  Pixel pixel;
  F nearness;
};

PIXEL_FN float riseToSample(float slopeX, float slopeY, int which) {
  return slopeX * kSampleX[which] + slopeY * kSampleY[which];
}

PIXEL_FN Pixel chosen(B condition, Pixel yes, Pixel no) {
  Pixel pixel;
  pixel.red = select(condition, yes.red, no.red);
  pixel.green = select(condition, yes.green, no.green);
  pixel.blue = select(condition, yes.blue, no.blue);
  pixel.alpha = select(condition, yes.alpha, no.alpha);
  return pixel;
}

PIXEL_FN Pixel pixelOfInk(Ink ink, F opacity) {
  Pixel pixel;
  pixel.alpha = opacity;
  return withColour(pixel, scaledInk(ink, opacity));
}

// Four equal samples give that pixel back, bit for bit.
PIXEL_FN Pixel meanOfDepthSamples(Pixel a, Pixel b, Pixel c, Pixel d) {
  return scaled(summed(summed(a, b), summed(c, d)), F(0.25f));
}

PIXEL_FN Pixel hazed(Pixel pixel, HazeRecord haze, F nearness) {
  Ink ink;
  ink.red = F(haze.red);
  ink.green = F(haze.green);
  ink.blue = F(haze.blue);
  precise F depth = reciprocal(max(nearness, 1e-18f)) * haze.scale;
  precise F share = saturate(depth - haze.offset) * haze.most;
  return withColour(pixel, colourOf(blend(pixel, scaledInk(ink, pixel.alpha), share)));
}

// Triangles. Two that share an edge have its terms exactly negated, so no sample falls between them.

struct Edges {
  F first;
  F second;
  F third;
};

PIXEL_FN Edges edgesAt(DepthRecord record, F x, F y) {
  Edges edges;
  edges.first = record.values[0] * x + record.values[1] * y + record.values[2];
  edges.second = record.values[3] * x + record.values[4] * y + record.values[5];
  edges.third = record.values[6] * x + record.values[7] * y + record.values[8];
  return edges;
}

PIXEL_FN B coversSample(DepthRecord record, Edges edges, int which) {
  return both(both(edges.first >= -riseToSample(record.values[0], record.values[1], which),
                   edges.second >= -riseToSample(record.values[3], record.values[4], which)),
              edges.third >= -riseToSample(record.values[6], record.values[7], which));
}

PIXEL_FN F triangleNearness(Shape shape, DepthRecord record, F x, F y) {
  return record.plane[0] * (x - shape.x) + record.plane[1] * (y - shape.y) + record.plane[2];
}

PIXEL_FN F planeAtSample(DepthRecord record, F atCentre, int which) {
  return atCentre + riseToSample(record.plane[0], record.plane[1], which);
}

// This is where triangles meet the near plane, so they need no cutting.
PIXEL_FN B showsAt(F nearness, F held) { return both(nearness > held, nearness < kNearnessOfNearPlane); }

// Straight and sRGB-encoded. A centre outside the triangle takes the colour of its rim.
PIXEL_FN Pixel colourBetweenCorners(CornerColours corners, Edges edges) {
  precise F first = max(edges.first, 1e-9f) * corners.weights[0];
  precise F second = max(edges.second, 1e-9f) * corners.weights[1];
  precise F third = max(edges.third, 1e-9f) * corners.weights[2];
  precise F sum = first + second + third;
  precise F scale = reciprocal(sum);
  Pixel sums = backgroundPixel(0u);
  for (int i = 0; i < 3; ++i) {
    precise F share = (i == 0 ? first : i == 1 ? second : third) * scale;
    Pixel corner;
    corner.alpha = F(float(corners.rgba[i] & 255u) * kInverse255);
    sums = summed(sums, scaled(withColour(corner, inkOf(corners.rgba[i])), share));
  }
  return sums;
}

PIXEL_FN Pixel triangleColour(Shape shape, DepthRecord record, Lights lights, CornerColours corners,
                              Edges edges) {
  Pixel straight = colourBetweenCorners(corners, edges);
  F opacity = (record.kind & kWritesDepth) != 0u ? F(1.0f) : saturate(straight.alpha);
  return pixelOfInk(litInk(colourOf(straight), shape, lights), opacity);
}

PIXEL_FN Sample underTriangle(Sample held, bool opaque, B shows, Pixel colour, F nearness) {
  if (opaque) {
    held.pixel = chosen(shows, colour, held.pixel);
    held.nearness = select(shows, nearness, held.nearness);
  } else {
    held.pixel = chosen(shows, over(held.pixel, colour), held.pixel);
  }
  return held;
}

// Things that face the eye.

PIXEL_FN F groundNearness(DepthRecord record, F x, F y) {
  return record.plane[0] * x + record.plane[1] * y + record.plane[2];
}

PIXEL_FN F lifted(DepthRecord record, F own, F ground) {
  return max(own, min(ground, own * record.values[1] + record.values[2]));
}

// From -1 at one end to 1 at the other.
PIXEL_FN F shareAlongRod(Shape shape, DepthRecord record, F x, F y) {
  return min(max(along(shape, x, y) * record.values[5], -1.0f), 1.0f);
}

PIXEL_FN F rodNearness(DepthRecord record, F share) { return record.values[0] + record.values[3] * share; }

PIXEL_FN Fragment rodFragment(Shape shape, DepthRecord record, Ink ink, F x, F y) {
  F share = shareAlongRod(shape, record, x, y);
  precise F halfWidth = max(record.values[6] + record.values[7] * share, 0.0f);
  precise F rim = max(halfWidth, 0.5f) + 0.5f;
  precise F past = abs(along(shape, x, y)) - record.values[4];
  precise F aside = abs(across(shape, x, y));
  precise F depth = (record.kind & kButtEnds) != 0u ? min(rim - aside, 0.5f - past)
                                                    : rim - hypotenuse(max(past, 0.0f), aside, true);
  precise F opacity = opacityAt(depth, shape.alpha) * min(halfWidth + halfWidth, 1.0f);
  Fragment fragment;
  fragment.pixel = pixelOfInk(ink, select(insideBounds(shape, x, y), opacity, F(0.0f)));
  fragment.nearness = rodNearness(record, share);
  return fragment;
}

PIXEL_FN Fragment markerFragment(Shape shape, DepthRecord record, Ink ink, F x, F y) {
  shape.axisX = record.values[3];
  shape.axisY = record.values[4];
  shape.reach = record.values[5];
  shape.girth = record.values[6];
  shape.style = record.kind >> 8;
  F opacity = opacityAt(depthIn(shape, shape.style, x, y), shape.alpha);
  Fragment fragment;
  fragment.pixel = pixelOfInk(ink, select(insideBounds(shape, x, y), opacity, F(0.0f)));
  fragment.nearness = F(record.values[0]);
  return fragment;
}

PIXEL_FN Sample underFragment(Sample held, DepthRecord record, Fragment fragment, F ground, int which) {
  F nearness = lifted(record, fragment.nearness, planeAtSample(record, ground, which));
  B shows = nearness > held.nearness;
  held.pixel = chosen(shows, over(held.pixel, fragment.pixel), held.pixel);
  if ((record.kind & kWritesDepth) != 0u)
    held.nearness = select(both(shows, fragment.pixel.alpha > 0.99f), nearness, held.nearness);
  return held;
}

// A glow stroke blends once. Each pixel keeps the closest of the segments that are not hidden there.
struct ClosestGlow {
  F squaredDistance;
  F nearness;
};

PIXEL_FN ClosestGlow withGlowSegment(ClosestGlow closest, Shape shape, DepthRecord record, F furthestSample,
                                     F x, F y) {
  F own = rodNearness(record, shareAlongRod(shape, record, x, y));
  B shows =
      both(insideBounds(shape, x, y), lifted(record, own, groundNearness(record, x, y)) > furthestSample);
  shape.reach = record.values[4];
  F squared = squaredDistanceToSegment(shape, x, y);
  B closer = both(shows, squared < closest.squaredDistance);
  closest.squaredDistance = select(closer, squared, closest.squaredDistance);
  closest.nearness = select(closer, own, closest.nearness);
  return closest;
}
