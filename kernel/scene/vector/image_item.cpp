#include "kernel/scene/vector/image_item.h"

#include <cmath>

#include "kernel/asset/scene_assets.h"
#include "kernel/outline/fill.h"
#include "kernel/scene/vector/brushes.h"

namespace karat {
namespace {

// Both take the unit square to a rectangle. They differ where the image is cropped.
struct ImagePlacement {
  Affine whole;
  Affine shown;
};

Affine rectangleAt(Point corner, Point size) { return {{size.x, 0}, {0, size.y}, corner}; }

// In the item's space.
ImagePlacement placeImage(const v1::Image& image, ImageSize pixels) {
  const Point own{static_cast<double>(pixels.width), static_cast<double>(pixels.height)};
  if (!image.has_rect()) return {rectangleAt({}, own), rectangleAt({}, own)};
  const v1::Rect& rect = image.rect();
  const Point corner{checkedCoordinate("rect.x", rect.x()), checkedCoordinate("rect.y", rect.y())};
  const Point room{checkedSize("rect.width", rect.width()), checkedSize("rect.height", rect.height())};
  const Affine given = rectangleAt(corner, room);
  if (image.fit() == v1::Image::STRETCH) return {given, given};

  const bool cover = image.fit() == v1::Image::COVER;
  const bool widthDecides = (room.x * own.y > room.y * own.x) == cover;
  const Point size =
      widthDecides ? Point{room.x, room.x * own.y / own.x} : Point{room.y * own.x / own.y, room.y};
  const Affine whole = rectangleAt(corner + (room - size) * 0.5, size);
  return {whole, cover ? given : whole};
}

bool followsPixelGrid(const Affine& placed) {
  return placed.keepsAxes() || (placed.xAxis.x == 0 && placed.yAxis.y == 0);
}

// Moves the edges of a rectangle that follows the grid to the nearest lines of it, at least a pixel apart.
Affine snappedToPixels(Affine placed) {
  for (const auto coordinate : {&Point::x, &Point::y}) {
    double& start = placed.origin.*coordinate;
    Point& side = placed.xAxis.*coordinate != 0 ? placed.xAxis : placed.yAxis;
    double& extent = side.*coordinate;
    double low = std::floor(std::min(start, start + extent) + 0.5);
    double high = std::floor(std::max(start, start + extent) + 0.5);
    if (low == high) {
      low = std::floor(start + extent / 2);
      high = low + 1;
    }
    start = extent > 0 ? low : high;
    extent = extent > 0 ? high - low : low - high;
  }
  return placed;
}

// How many pixels long the image's sides are drawn, or its own lengths if those are less.
ImageSize drawnSize(const Affine& canvasFromWhole, ImageSize own) {
  const auto side = [](Point axis, double most) {
    return static_cast<uint32_t>(std::clamp(std::ceil(lengthOf(axis)), 1.0, most));
  };
  return {side(canvasFromWhole.xAxis, own.width), side(canvasFromWhole.yAxis, own.height)};
}

}  // namespace

void lowerItem(const v1::Image& image, const VectorJob& job) {
  const ImageSize size = job.assets.imageSize("asset", image.asset());
  const double opacity = image.has_opacity() ? checkedShare("opacity", image.opacity()) : 1;
  const ImagePlacement placement = placeImage(image, size);
  Affine whole = job.canvasFromItem * placement.whole;
  Affine shown = job.canvasFromItem * placement.shown;
  if (opacity == 0 || shown.determinant() == 0) return;

  // On whole pixels the filtered copy is shown as it is, with no second blur, and a thumbnail has no faint
  // edge.
  const bool smooth = image.sampling() == v1::ImagePaint::SMOOTH;
  if (smooth && followsPixelGrid(shown)) {
    whole = snappedToPixels(whole);
    shown = snappedToPixels(shown);
  }
  thread_local Outline unitSquare;
  if (unitSquare.empty()) unitSquare.addRoundedRect({}, {1, 1});
  const PixelRect& clip = job.sink.clip();
  if (unitSquare.bounds(shown).misses(
          {{1.0 * clip.left, 1.0 * clip.top}, {1.0 * clip.right, 1.0 * clip.bottom}})) {
    return;
  }

  // Minifying here, rather than in the brush, lets a large photograph be decoded at a fraction of its size.
  const ImageSize wanted = smooth ? drawnSize(whole, size) : size;
  const std::shared_ptr<const Frame> pixels = job.assets.minified(
      job.assets.image("asset", image.asset(), harmlessHalvings(size, wanted)), wanted.width, wanted.height);
  const Affine canvasFromImage{{whole.xAxis.x / wanted.width, whole.xAxis.y / wanted.width},
                               {whole.yAxis.x / wanted.height, whole.yAxis.y / wanted.height},
                               whole.origin};
  const v1::ImagePaint::Sampling sampling = smooth ? v1::ImagePaint::BILINEAR : image.sampling();
  const Brush brush = imageBrush(pixels, canvasFromImage, sampling, v1::Paint::PAD, opacity, job);
  if (brush.alpha == 0) return;
  fillOutline(unitSquare, shown, FillRule::NonZero, job.fillsHard(false), brush, job.sink, job.cancellation);
}

}  // namespace karat
