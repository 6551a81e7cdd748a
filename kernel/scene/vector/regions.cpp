#include "kernel/scene/vector/regions.h"

#include "kernel/scene/fields.h"
#include "kernel/scene/vector/path_item.h"

namespace karat {
namespace {

int32_t nearbyPixel(double whole) { return static_cast<int32_t>(std::clamp(whole, -1e9, 1e9)); }

}  // namespace

Box checkedBox(const char* field, const v1::Rect& rect) {
  return under([&] { return field; },
               [&] {
                 const Point corner{checkedCoordinate("x", rect.x()), checkedCoordinate("y", rect.y())};
                 return Box{corner, corner + Point{checkedSize("width", rect.width()),
                                                   checkedSize("height", rect.height())}};
               });
}

Box transformedBox(const Affine& transform, const Box& box) {
  Box around;
  for (const double x : {box.low.x, box.high.x}) {
    for (const double y : {box.low.y, box.high.y}) around.include(transform({x, y}));
  }
  return around;
}

PixelRect pixelsCentredIn(const Box& box, const PixelRect& outer) {
  const auto first = [](double edge) { return nearbyPixel(std::ceil(edge - 0.5)); };
  return intersect(outer, {first(box.low.x), first(box.low.y), first(box.high.x), first(box.high.y)});
}

PixelRect pixelsTouching(const Box& box, const PixelRect& outer) {
  return intersect(outer, {nearbyPixel(std::floor(box.low.x)), nearbyPixel(std::floor(box.low.y)),
                           nearbyPixel(std::ceil(box.high.x)), nearbyPixel(std::ceil(box.high.y))});
}

void readBareOutline(const v1::Path& path, Outline& outline) {
  if (path.has_fill() || path.has_stroke()) {
    fail(ErrorCode::BadInput, "{}: has no use here, where only the outline counts",
         path.has_fill() ? "fill" : "stroke");
  }
  readOutline(path, outline);
}

PixelRect pixelsNear(const v1::Path& path, const Affine& canvasFromPath, const PixelRect& outer) {
  Outline outline;
  readOutline(path, outline);
  return outline.empty() ? PixelRect{} : pixelsTouching(outline.bounds(canvasFromPath).grown({1, 1}), outer);
}

}  // namespace karat
