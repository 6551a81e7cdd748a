#include "kernel/scene/offscreen.h"

#include "kernel/scene/blur.h"
#include "kernel/scene/vector/regions.h"

namespace karat {
namespace {

// A shape's bounds have 16 bits.
constexpr double kMostCanvasSide = 32'767;

Point readSigma(const Numbers& sigma) {
  if (sigma.size() > 2)
    fail(ErrorCode::BadInput, "sigma: has {} numbers; give one, or one for x and one for y", sigma.size());
  if (sigma.empty()) return {};
  return {checkedSize("sigma[0]", sigma[0]), checkedSize("sigma[1]", sigma[sigma.size() - 1])};
}

PixelRect canvasOfSize(Point size) {
  if (!(std::max(size.x, size.y) <= kMostCanvasSide)) {
    fail(ErrorCode::OverLimit,
         ": needs an offscreen canvas of {:.6g}x{:.6g} px, over the limit of {} px a side", size.x, size.y,
         kMostCanvasSide);
  }
  return {0, 0, static_cast<int32_t>(size.x), static_cast<int32_t>(size.y)};
}

// The grid is the canvas before it is moved to start at (0, 0).
Offscreen covering(const Place& outer, const Affine& gridFromItem, const Affine& outerFromGrid,
                   const Effects& effects) {
  const Offscreen grid{{}, gridFromItem, outerFromGrid};
  const Box visible = transformedBox(outerFromGrid.inverse().value_or(Affine{}), boxOf(outer.clip));
  Box needed;
  const auto need = [&](const char* field, Point itemSigma, Point offset) {
    const Point sigma = grid.onCanvas(itemSigma);
    if (!(std::max(sigma.x, sigma.y) <= kMostSigma)) {
      fail(ErrorCode::OverLimit, ": its {} has a sigma of {:.6g} px, over the limit of {} px", field,
           std::max(sigma.x, sigma.y), kMostSigma);
    }
    const Box box = visible.grown({blurMargin(sigma.x), blurMargin(sigma.y)});
    needed.include(box.low - gridFromItem.vector(offset));
    needed.include(box.high - gridFromItem.vector(offset));
  };
  need("blur", effects.sigma, {});
  if (effects.hasShadow) need("shadow", effects.shadowSigma, effects.shadowOffset);

  const Point corner{std::floor(needed.low.x), std::floor(needed.low.y)};
  return {canvasOfSize(Point{std::ceil(needed.high.x), std::ceil(needed.high.y)} - corner),
          Affine::translation(corner * -1) * gridFromItem, outerFromGrid * Affine::translation(corner)};
}

}  // namespace

Effects readEffects(const v1::Blur* blur, const v1::Shadow* shadow, const char* shadowField,
                    const Palette& palette) {
  Effects effects{.hasShadow = shadow != nullptr};
  if (blur) {
    if (blur->sigma().empty()) fail(ErrorCode::BadInput, "blur.sigma: is required");
    effects.sigma = under([] { return "blur"; }, [&] { return readSigma(blur->sigma()); });
  }
  if (!shadow) return effects;
  under(
      [&] { return shadowField; },
      [&] {
        const Point own = readSigma(shadow->sigma());
        effects.shadowSigma = {lengthOf({own.x, effects.sigma.x}), lengthOf({own.y, effects.sigma.y})};
        effects.shadowOffset = {checkedCoordinate("dx", shadow->dx()), checkedCoordinate("dy", shadow->dy())};
        if (shadow->color().empty()) fail(ErrorCode::BadInput, "color: is required");
        effects.shadowColour = palette.colour("color", shadow->color());
      });
  return effects;
}

Point Offscreen::onCanvas(Point sigma) const {
  const Point x = canvasFromItem.xAxis * sigma.x;
  const Point y = canvasFromItem.yAxis * sigma.y;
  return {lengthOf({x.x, y.x}), lengthOf({x.y, y.y})};
}

Offscreen offscreenFor(const Place& outer, const Effects& effects) {
  // Two passes along the canvas's axes can make only a Gaussian that does not lean.
  const Affine& transform = outer.canvasFromItem;
  const auto leans = [&](Point sigma) {
    const Point x = transform.xAxis * sigma.x;
    const Point y = transform.yAxis * sigma.y;
    return std::abs(x.x * x.y + y.x * y.y) > 1e-6 * (dot(x, x) + dot(y, y));
  };
  if (!leans(effects.sigma) && !leans(effects.shadowSigma)) return covering(outer, transform, {}, effects);
  return resampledOffscreen(outer, {lengthOf(transform.xAxis), lengthOf(transform.yAxis)}, effects);
}

Offscreen resampledOffscreen(const Place& outer, Point scale, const Effects& effects) {
  return covering(outer, Affine::scaling(scale.x, scale.y),
                  outer.canvasFromItem * Affine::scaling(1 / scale.x, 1 / scale.y), effects);
}

std::optional<Offscreen> patternOffscreen(const Place& paintSpace, const v1::Pattern& pattern) {
  if (!pattern.has_tile()) fail(ErrorCode::BadInput, "tile: is required");
  const Point corner = checkedBox("tile", pattern.tile()).low;
  const Point size{pattern.tile().width(), pattern.tile().height()};
  if (std::min(size.x, size.y) < 1e-12 || !isVisible(paintSpace)) return std::nullopt;

  const Affine& transform = paintSpace.canvasFromItem;
  const auto pixels = [](double length) { return std::max(std::ceil(length - 1e-6), 1.0); };
  const Point tile{pixels(size.x * lengthOf(transform.xAxis)), pixels(size.y * lengthOf(transform.yAxis))};
  return Offscreen{
      canvasOfSize(tile),
      Affine::scaling(tile.x / size.x, tile.y / size.y) * Affine::translation(corner * -1),
      transform * Affine::translation(corner) * Affine::scaling(size.x / tile.x, size.y / tile.y)};
}

}  // namespace karat
