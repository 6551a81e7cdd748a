#include "kernel/scene/offscreen.h"

#include "kernel/scene/blur.h"
#include "kernel/scene/vector/regions.h"

namespace karat {
namespace {

// A shape's bounds have 16 bits.
constexpr double kMostCanvasSide = 32'767;
constexpr double kLargestTinyTile = 6;
constexpr int32_t kTinyTileShrinking = 8;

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

// Along one axis, in a tile's pixels.
struct TileWindow {
  double start;
  double length;
  std::array<double, 3> seams;  // around two repeats, from the start
};

TileWindow windowOnTile(double tile, double seenFrom, double seenTo) {
  const double start = std::floor(seenFrom);
  const double length = std::ceil(seenTo) - start;
  // Much further out, whole pixels no longer fit a double.
  if (!(2 * length < tile && std::abs(start) < 1e15)) return {0, tile, {0, tile, 2 * tile}};
  const double first = std::floor(start / tile);
  return {start, length, {first * tile - start, (first + 1) * tile - start, (first + 2) * tile - start}};
}

}  // namespace

Point readSigma(const Numbers& sigma) {
  if (sigma.size() > 2)
    fail(ErrorCode::BadInput, "sigma: has {} numbers; give one, or one for x and one for y", sigma.size());
  if (sigma.empty()) return {};
  return {checkedSize("sigma[0]", sigma[0]), checkedSize("sigma[1]", sigma[sigma.size() - 1])};
}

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

std::optional<PatternCanvas> patternCanvas(const Place& paintSpace, const v1::Pattern& pattern,
                                           bool wholeTile) {
  if (!pattern.has_tile()) fail(ErrorCode::BadInput, "tile: is required");
  const Point corner = checkedBox("tile", pattern.tile()).low;
  const Point size{pattern.tile().width(), pattern.tile().height()};
  if (std::min(size.x, size.y) < 1e-12 || !isVisible(paintSpace)) return std::nullopt;

  const Affine& transform = paintSpace.canvasFromItem;
  const auto pixels = [](double length) { return std::max(std::ceil(length - 1e-6), 1.0); };
  const Point tile{pixels(size.x * lengthOf(transform.xAxis)), pixels(size.y * lengthOf(transform.yAxis))};
  const Affine tileFromItem =
      Affine::scaling(tile.x / size.x, tile.y / size.y) * Affine::translation(corner * -1);
  const Affine outerFromTile =
      transform * Affine::translation(corner) * Affine::scaling(size.x / tile.x, size.y / tile.y);

  // Anti-aliasing bands would spill over the edges of a tile shrunk to a few pixels, and its ink would fade.
  if (std::max(tile.x, tile.y) <= kLargestTinyTile && transform.largestScale() < 1 - 1e-6) {
    const PixelRect bounds = canvasOfSize(tile * kTinyTileShrinking);
    const Affine enlarged = Affine::scaling(kTinyTileShrinking, kTinyTileShrinking) * tileFromItem;
    return PatternCanvas{bounds, outerFromTile, {{enlarged, bounds}}, kTinyTileShrinking};
  }

  const std::optional<Affine> tileFromOuter = outerFromTile.inverse();
  if (!tileFromOuter) return std::nullopt;
  const Box seen =
      wholeTile ? Box{{}, tile} : transformedBox(*tileFromOuter, boxOf(paintSpace.clip)).grown({1, 1});
  const TileWindow across = windowOnTile(tile.x, seen.low.x, seen.high.x);
  const TileWindow down = windowOnTile(tile.y, seen.low.y, seen.high.y);
  PatternCanvas canvas{canvasOfSize({across.length, down.length}),
                       outerFromTile * Affine::translation({across.start, down.start})};
  for (int row = 0; row < 2; ++row) {
    for (int column = 0; column < 2; ++column) {
      const Box repeat{{across.seams[column], down.seams[row]},
                       {across.seams[column + 1], down.seams[row + 1]}};
      const PixelRect clip = pixelsCentredIn(repeat, canvas.bounds);
      if (!clip.empty()) canvas.repeats.push_back({Affine::translation(repeat.low) * tileFromItem, clip});
    }
  }
  return canvas;
}

}  // namespace karat
