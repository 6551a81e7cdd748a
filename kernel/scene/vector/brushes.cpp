#include "kernel/scene/vector/brushes.h"

#include "kernel/asset/scene_assets.h"
#include "kernel/scene/vector/gradients.h"
#include "kernel/scene/vector/paint_records.h"

namespace karat {
namespace {

static_assert(v1::Paint::PAD == kPad && v1::Paint::REPEAT == kRepeat && v1::Paint::REFLECT == kReflect);

// Moves a repeating texture by whole periods until it is near, where float32 can still place its texels.
Affine nearestPeriod(Affine textureFromCanvas, uint32_t width, uint32_t height) {
  Point& origin = textureFromCanvas.origin;
  origin = {std::fmod(origin.x, 2.0 * width), std::fmod(origin.y, 2.0 * height)};
  return textureFromCanvas;
}

Brush textureBrush(PaintRecord record, const Affine& canvasFromTexture, double opacity, SideWriter& side) {
  std::optional<Affine> textureFromCanvas = canvasFromTexture.inverse();
  if (!textureFromCanvas) return {};
  if ((record.flags & kExtendMask) != kPad)
    textureFromCanvas = nearestPeriod(*textureFromCanvas, record.width, record.height);
  if (hitsTexelCentres(*textureFromCanvas)) record.flags &= ~kBilinear;
  return paintedBrush(record, *textureFromCanvas, {0, paintValue(opacity)}, side);
}

// The side of a filtered copy for an image that is drawn `drawn` pixels long. Sizes come in steps of an
// eighth of an octave, so that many items at many scales share a few copies.
uint32_t minifiedSide(uint32_t side, double drawn) {
  if (drawn >= side) return side;
  const auto wanted = std::max(static_cast<uint32_t>(std::ceil(drawn - 1e-6)), 1U);
  if (std::abs(drawn - wanted) < 1e-6) return wanted;
  const uint32_t step = std::max(std::bit_floor(wanted) / 8, 1U);
  return std::min((wanted + step - 1) / step * step, side);
}

}  // namespace

Brush imageBrush(const std::shared_ptr<const Frame>& image, const Affine& canvasFromImage,
                 v1::ImagePaint::Sampling sampling, v1::Paint::Extend extend, double opacity,
                 const VectorJob& job) {
  const std::optional<Affine> imageFromCanvas = canvasFromImage.inverse();
  if (!imageFromCanvas) return {};
  std::shared_ptr<const Frame> texture = image;
  if (sampling == v1::ImagePaint::SMOOTH) {
    // How many of the image's columns, and rows, one pixel of the canvas can span.
    const double columns = lengthOf({imageFromCanvas->xAxis.x, imageFromCanvas->yAxis.x});
    const double rows = lengthOf({imageFromCanvas->xAxis.y, imageFromCanvas->yAxis.y});
    texture = job.assets.minified(image, minifiedSide(image->width, image->width / columns),
                                  minifiedSide(image->height, image->height / rows));
  }
  PaintRecord record = textureRecord(kImage, extend | (sampling == v1::ImagePaint::NEAREST ? 0 : kBilinear),
                                     texture->width, texture->height);
  record.data = job.sink.side().store().addImage(texture);
  const Affine imageFromTexture = Affine::scaling(static_cast<double>(image->width) / texture->width,
                                                  static_cast<double>(image->height) / texture->height);
  return textureBrush(record, canvasFromImage * imageFromTexture, opacity, job.sink.side());
}

Brush brushFor(const v1::Paint& paint, const VectorJob& job) {
  const double opacity = paint.has_opacity() ? checkedShare("opacity", paint.opacity()) : 1;
  const Affine canvasFromPaint = transformWithin(job.canvasFromItem, paint.transform());
  if (!v1::Paint::Extend_IsValid(paint.extend())) fail(ErrorCode::BadInput, "extend: is not a way to extend");
  const auto gradient = [&](const char* field, const auto& kind) {
    const PaintSetting setting{canvasFromPaint.inverse(), static_cast<uint>(paint.extend()), opacity};
    return under([&] { return field; }, [&] { return gradientBrush(kind, setting, job); });
  };

  switch (paint.kind_case()) {
    case v1::Paint::kColor:
      return colourBrush(job.palette.colour("color", paint.color()), opacity);
    case v1::Paint::kRgba:
      return colourBrush(paint.rgba(), opacity);
    case v1::Paint::kLinear:
      return gradient("linear", paint.linear());
    case v1::Paint::kRadial:
      return gradient("radial", paint.radial());
    case v1::Paint::kSweep:
      return gradient("sweep", paint.sweep());
    case v1::Paint::kImage:
      return imageBrush(job.assets.image("image.asset", paint.image().asset()), canvasFromPaint,
                        paint.image().sampling(), paint.extend(), opacity, job);
    case v1::Paint::kPattern: {
      const auto found = job.patterns.tiles.find(&paint);
      if (found == job.patterns.tiles.end()) return {};
      const PatternTargets::Tile& tile = found->second;
      PaintRecord record = textureRecord(kTarget, kRepeat | kBilinear, tile.width, tile.height);
      record.data = tile.input;
      return textureBrush(record, tile.canvasFromTile, opacity, job.sink.side());
    }
    case v1::Paint::KIND_NOT_SET:
      break;
  }
  fail(ErrorCode::BadInput, ": is empty; give it a color, a gradient, an image or a pattern");
}

}  // namespace karat
