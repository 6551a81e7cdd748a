#include "kernel/scene/vector/blurred_rect_item.h"

#include "kernel/scene/vector/paint_records.h"
#include "kernel/scene/vector/regions.h"

namespace karat {

void lowerItem(const v1::BlurredRect& item, const VectorJob& job) {
  // In pixels. Beyond it float32 would misplace an edge.
  constexpr double kMostRounding = 100'000;
  if (!item.has_rect()) fail(ErrorCode::BadInput, "rect: is required");
  if (item.color().empty()) fail(ErrorCode::BadInput, "color: is required");
  Box box = checkedBox("rect", item.rect());
  const Brush colour = Brush::solid(job.palette.colour("color", item.color()));
  const double scale = job.canvasFromItem.largestScale();
  const double most = std::min(kMostRounding / scale, kLargestNumber);
  const double fitting = 0.5 * std::min(item.rect().width(), item.rect().height());
  const double radius = checkedSize("radius", std::min(checkedSize("radius", item.radius()), fitting), most);
  const double asked = checkedSize("sigma", item.sigma(), most);
  const std::optional<Affine> itemFromCanvas = job.canvasFromItem.inverse();
  if (!itemFromCanvas || fitting == 0) return;

  // A pixel's own square blurs by a variance of a twelfth, which also anti-aliases a rectangle with no blur.
  const double sigma = std::sqrt(asked * asked + 1 / (12 * scale * scale));
  const double reach = kBlurredRectReach * sigma;
  // Sides that are too far away to show come nearer.
  const double margin = 2 * radius + reach;
  const Box near = transformedBox(*itemFromCanvas, boxOf(job.sink.canvas())).grown({margin, margin});
  if (box.misses(near)) return;
  box = {{std::max(box.low.x, near.low.x), std::max(box.low.y, near.low.y)},
         {std::min(box.high.x, near.high.x), std::min(box.high.y, near.high.y)}};

  const Point half = (box.high - box.low) * (0.5 / sigma);
  const PaintRecord record{.kind = kBlurredRect,
                           .values = {paintValue(half.x), paintValue(half.y),
                                      paintValue(std::min({radius / sigma, half.x, half.y}))}};
  const Affine paintFromItem =
      Affine::scaling(1 / sigma, 1 / sigma) * Affine::translation((box.low + box.high) * -0.5);
  job.sink.addSolid(
      paintedBrush(record, paintFromItem * *itemFromCanvas, colour, job.sink.side()),
      pixelsTouching(transformedBox(job.canvasFromItem, box.grown({reach, reach})), job.sink.clip()));
}

}  // namespace karat
