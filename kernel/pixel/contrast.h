// The scan's rules for a pixel, as C++ and as GLSL. Each premultiplied pixel gets three numbers, each the
// largest over its four channels, with the frame's outermost pixels repeated beyond it:
//
//   ink    its distance from the background
//   edge   its distance from the pixel to its right or the one below
//   thin   how far it stands above both sides (a crest) or lies below both (a trough), looking up to two
//          pixels each way in its row or its column. This is zero along the edge of a filled shape and
//          throughout a gradient. It is halved, and negative in a trough, so that packed lines keep their
//          shape.
//
// They are only ever summed as integers, so the order of the work cannot change a result.
//
// The includer supplies:
//   Level, WideLevel     8 bits or more for each pixel, and 16 or more; both wrap
//   level, wideLevel     the same number for every pixel
//   lesser, greater      of two levels
//   over(a, b)           a - b, or 0 if that is negative
//   halvedUp(a), ifZero(test, yes, no)
//   CONTRAST_FN          starts a function

CONTRAST_FN Level levelsApart(Level a, Level b) { return over(a, b) | over(b, a); }

// Over the channels that have been seen, from zero.
struct Contrast {
  Level edge;
  Level crest;
  Level trough;
};

// One channel of a pixel's neighbours in its row, or in its column.
struct Neighbours {
  Level farBefore;
  Level before;
  Level after;
  Level farAfter;
};

// The level that a channel falls to on both sides of a pixel, and the level that it rises to.
CONTRAST_FN Level floorOf(Neighbours line) {
  return greater(lesser(line.farBefore, line.before), lesser(line.after, line.farAfter));
}
CONTRAST_FN Level ceilingOf(Neighbours line) {
  return lesser(greater(line.farBefore, line.before), greater(line.after, line.farAfter));
}

CONTRAST_FN Contrast withChannel(Contrast seen, Level centre, Neighbours row, Neighbours column) {
  Level edge =
      greater(over(centre, lesser(row.after, column.after)), over(greater(row.after, column.after), centre));
  seen.edge = greater(seen.edge, edge);
  seen.crest = greater(seen.crest, over(centre, lesser(floorOf(row), floorOf(column))));
  seen.trough = greater(seen.trough, over(greater(ceilingOf(row), ceilingOf(column)), centre));
  return seen;
}

// `cap` is the pixel's ink where gaps are not lines, and otherwise 255.
CONTRAST_FN Level thinOf(Contrast contrast, Level cap) {
  Level size = halvedUp(over(lesser(greater(contrast.crest, contrast.trough), cap), level(kThinFloor)));
  // A red line on blue is as much a crest as a trough. The doubling keeps its sign from flickering.
  return ifZero(over(over(contrast.trough, contrast.crest), contrast.crest), size, level(0u) - size);
}

// Scharr's weights keep a thin line's measured angle within a degree or two of the true one.
CONTRAST_FN WideLevel scharrSmoothed(WideLevel before, WideLevel here, WideLevel after) {
  return (before + after) * wideLevel(3u) + here * wideLevel(10u);
}
