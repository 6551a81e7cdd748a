#include "kernel/import/svg/filter_result.h"

#include <algorithm>
#include <span>

#include "kernel/import/svg/paints.h"
#include "kernel/scene/blur.h"

namespace karat::svg {
namespace {

constexpr double kMostGain = 1e6;
// The factor by which Figma and Sketch harden alpha.
constexpr double kHardeningGain = 127;

// A rectangle for a mask to cut. Its own edge must stay clear of the pixels along the mask's, at any scale
// that leaves the drawing a few pixels wide.
Drawing sheetOver(const Box& ink, uint32_t rgba) {
  if (isEmpty(ink)) return {};
  return Drawing::rectangle(ink.grown(Point{1, 1} * ink.longerSide()), rgba);
}

Drawing inverseOf(Drawing&& drawing, const Box& around, double gain) {
  Drawing sheet = sheetOver(around, 0xff);
  sheet.mask(std::move(drawing), {.gain = gain, .invert = true});
  return sheet;
}

}  // namespace

bool FilterResult::isSilhouette() const {
  return tint && (*tint & 0xff) == 0xff && (gain >= kHardeningGain || drawing.solid());
}

Drawing FilterResult::painted() && {
  if (!tint) return std::move(drawing);
  Drawing sheet = sheetOver(drawing.ink, *tint);
  sheet.mask(std::move(drawing), {.gain = gain});
  return sheet;
}

void FilterResult::settleGain() {
  if (gain != 1) drawing = FilterResult{std::move(drawing), 0xff, std::exchange(gain, 1)}.painted();
}

void FilterResult::blur(Point sigma, bool linearLight) {
  settleGain();
  drawing.blur(sigma, linearLight && !tint);
}

void FilterResult::maskBy(FilterResult&& other, bool outside) {
  settleGain();
  if (other.tint && (*other.tint & 0xff) != 0xff) other = {std::move(other).painted()};
  drawing.mask(std::move(other.drawing), {.gain = other.gain, .invert = outside});
}

bool FilterResult::recolour(const ColourMatrix& matrix, bool linearLight) {
  const auto row = [&](size_t index) { return std::span(matrix).subspan(5 * index, 5); };
  const auto isRow = [&](size_t index, const std::array<double, 5>& terms) {
    return std::ranges::equal(row(index), terms);
  };
  const double alphaScale = matrix[18];
  if (!isRow(3, {0, 0, 0, alphaScale, 0}) || alphaScale < 0) return false;
  if (!tint && isRow(0, {1}) && isRow(1, {0, 1}) && isRow(2, {0, 0, 1})) {
    drawing.fade(std::min(alphaScale, 1.0));
    return alphaScale <= 1;
  }

  // The colour that comes out must be the same everywhere.
  uint32_t rgba = tint.value_or(0xff) & 0xff;
  for (size_t out = 0; out < 3; ++out) {
    if (row(out)[3] != 0 || (!tint && !isRow(out, {0, 0, 0, 0, row(out)[4]}))) return false;
    double sum = row(out)[4];
    for (size_t in = 0; in < 3; ++in) {
      const double level = (tint.value_or(0) >> (24 - 8 * in) & 0xff) / 255.0;
      sum += row(out)[in] * (linearLight ? svg::linearLight(level) : level);
    }
    sum = std::clamp(sum, 0.0, 1.0);
    rgba |= static_cast<uint32_t>(std::round(255 * (linearLight ? encodedLight(sum) : sum)))
            << (24 - 8 * out);
  }
  const double alpha = alphaScale * (rgba & 0xff) / 255;
  tint = faded(rgba | 0xff, std::min(alpha, 1.0));
  gain = std::min(gain * std::max(alpha, 1.0), kMostGain);
  return true;
}

// A blur reaches over a rectangle, which is what feMorphology asks for. So all that a blur touches at all is
// the silhouette grown by that rectangle, and shrinking is growing what lies outside.
bool FilterResult::spread(Point radius, bool inward) {
  if (!isSilhouette()) return false;
  if (drawing.empty()) return true;
  const Box ink = drawing.ink;
  const Box around = ink.grown(radius);
  if (inward) drawing = inverseOf(std::move(drawing), around, std::max(std::exchange(gain, 1), 2.0));
  settleGain();
  drawing.blur(radius * (1 / kBlurReach), false);
  gain = kMostGain;
  if (!inward) return true;
  drawing = inverseOf(std::move(drawing), ink, std::exchange(gain, 1));
  drawing.clip(ink);
  return true;
}

}  // namespace karat::svg
