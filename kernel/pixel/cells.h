// A batch of cells as a paint: at each pixel a background, and over it a tile's texel times a foreground.
// cell_record.h has the layout.

struct CellBatch {
  Texels words;
  Texels texels;
};

// A straight colour, and how much of it covers a pixel.
struct CellPaint {
  Ink ink;
  F opacity;
};

// From 0xRRGGBBAA.
PIXEL_FN CellPaint cellPaintOf(U rgba) {
  CellPaint paint;
  paint.ink.red = toFloat(rgba >> 24);
  paint.ink.green = toFloat((rgba >> 16) & 255u);
  paint.ink.blue = toFloat((rgba >> 8) & 255u);
  paint.opacity = toFloat(rgba & 255u) * kInverse255;
  return paint;
}

// A white texel leaves the ink bit for bit.
PIXEL_FN Ink inkOfTexel(Ink fg, U texel) {
  Ink ink;
  ink.red = fg.red * (toFloat(texel & 255u) * kInverse255);
  ink.green = fg.green * (toFloat((texel >> 8) & 255u) * kInverse255);
  ink.blue = fg.blue * (toFloat((texel >> 16) & 255u) * kInverse255);
  return ink;
}

PIXEL_FN F opacityOfTexel(F fgOpacity, U texel) { return toFloat(texel >> 24) * (kInverse255 * fgOpacity); }

// Draws the batch's own pixel (column, row) over `pixel`.
PIXEL_FN Pixel blendCellPixel(Pixel pixel, Shape shape, Lights lights, PaintRecord paint, CellBatch batch,
                              U column, U row) {
  U across = texelWord(batch.words, column);
  U down = texelWord(batch.words, row + paint.width);
  U cell = ((across + down) & kCellNumberMask) * kWordsPerCell + (paint.width + paint.height);
  U stride = texelWord(batch.words, cell + 1u) & kTileStrideMask;
  // A cell without a symbol stays at texel 0, which is as good as any.
  U inTile =
      (down >> kCellNumberBits) * stride + (across >> kCellNumberBits) * toUint(min(toFloat(stride), 1.0f));
  U texel = texelWord(batch.texels, texelWord(batch.words, cell) + inTile);
  CellPaint fg = cellPaintOf(texelWord(batch.words, cell + 2u));
  CellPaint bg = cellPaintOf(texelWord(batch.words, cell + 3u));
  Pixel ground = blend(pixel, litInk(bg.ink, shape, lights), bg.opacity);
  return blend(ground, litInk(inkOfTexel(fg.ink, texel), shape, lights), opacityOfTexel(fg.opacity, texel));
}

// Bilinear between the batch's pixels, where it is turned or resized. Otherwise the first tap is the only
// one.
PIXEL_FN Pixel blendCells(Pixel pixel, Shape shape, Lights lights, PaintRecord paint, CellBatch batch, F x,
                          F y, F opacity) {
  bool direct = (paint.flags & (kBilinear | kAlphaOnly)) == 0u;
  PaintPoint at = paintPointOf(paint, x, y);
  precise F u = at.u - 0.5f;
  precise F v = at.v - 0.5f;
  precise F right = u - floor(u);
  precise F down = v - floor(v);
  Pixel under = backgroundPixel(0u);
  Pixel sum = under;
  if (direct) under = pixel;
  for (uint tap = 0u; tap < 4u; ++tap) {
    precise F tapU = floor(u) + float(tap & 1u);
    precise F tapV = floor(v) + float(tap >> 1);
    precise F shareU = (tap & 1u) != 0u ? right : 1.0f - right;
    precise F shareV = tap > 1u ? down : 1.0f - down;
    Tap column = tapAt(tapU, shareU, paint.width, paint.values[0], kClear);
    Tap row = tapAt(tapV, shareV, paint.height, paint.values[1], kClear);
    precise F weight = column.weight * row.weight * opacity;
    if (!anyLane(weight > 0.0f)) continue;
    Pixel drawn = blendCellPixel(under, shape, lights, paint, batch, column.index, row.index);
    if (direct) return drawn;
    sum = summed(sum, scaled(drawn, weight));
  }
  sum.alpha = min(sum.alpha, 1.0f);
  if ((paint.flags & kAlphaOnly) != 0u) return blend(pixel, inkOfShape(shape, lights), sum.alpha);
  return over(pixel, sum);
}
