// Part of shade.comp: a path's coverage, drawn in a colour or a paint.

#include "kernel/pixel/gradient.h"
#include "kernel/pixel/texture.h"
#include "kernel/pixel/blurred_rect.h"
#include "kernel/pixel/cell_record.h"
#include "kernel/pixel/cells.h"

ARRAY_AT(Paints, PaintRecord, 16);
ARRAY_AT(Ramp, RampPiece, 16);
ARRAY_AT(Addresses, DeviceAddress, 8);

DeviceAddress addressIn(float field) { return inSideStore(floatBitsToUint(field) - kAddressMarker); }

// From 0 to 255, for a pixel inside the shape's bounds.
uint coverageAt(Shape shape, uvec2 pixel) {
  if ((shape.style & kKindMask) == kSolid) return 255u;
  Words words = Words(addressIn(shape.reach));
  uint block = (pixel.y & 28u) * 2u + ((pixel.x & 28u) >> 2);
  uint word = block >> 5;
  uint bit = 1u << (block & 31u);
  if ((words.at[word] & bit) != 0u) return 255u;
  uint edges = words.at[2u + word];
  if ((edges & bit) == 0u) return 0u;
  uint earlier = uint(bitCount(edges & (bit - 1u))) + word * uint(bitCount(words.at[2]));
  return (words.at[4u + 4u * earlier + (pixel.y & 3u)] >> (8u * (pixel.x & 3u))) & 255u;
}

RampPiece pieceAt(PaintRecord paint, F offset) {
  Ramp ramp = Ramp(inSideStore(paint.data));
  uint low = 0u;
  for (uint high = paint.width; high - low > 1u;) {
    uint middle = (low + high) >> 1;
    if (offset < ramp.at[middle].start) {
      high = middle;
    } else {
      low = middle;
    }
  }
  return ramp.at[low];
}

PIXEL_FN Pixel blendPath(Pixel pixel, Shape shape, F x, F y) {
  uint coverage = coverageAt(shape, uvec2(toUint(x), toUint(y)));
  if (coverage == 0u) return pixel;
  F opacity = opacityOfCoverage(toFloat(coverage), shape.alpha);
  if ((shape.style & kPainted) == 0u) return blend(pixel, inkOfShape(shape, lights()), opacity);

  PaintRecord paint = Paints(addressIn(shape.girth)).at[0];
  if (paint.kind == kBlurredRect) return blend(pixel, inkOfShape(shape, lights()), blurredRectAlpha(paint, x, y) * opacity);
  if (paint.kind == kCells) {
    CellBatch batch = CellBatch(inSideStore(paint.data), addressIn(paint.values[2]));
    return blendCells(pixel, shape, lights(), paint, batch, x, y, opacity);
  }
  if (paint.kind >= kImage) {
    Texels texels = paint.kind == kImage ? inSideStore(paint.data) : Addresses(dispatch.inputs).at[paint.data];
    return blendTexture(pixel, shape, lights(), paint, texels, x, y, opacity);
  }
  F offset = gradientOffset(paint, paint.kind, x, y);
  F extended = extendedOffset(paint, offset);
  Tint tint = rampTint(pieceAt(paint, extended), extended);
  tint.ink = litInk(tint.ink, shape, lights());
  return blendGradient(pixel, paint.kind, offset, tint, opacity);
}
