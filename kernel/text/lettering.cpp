#include "kernel/text/lettering.h"

#include <numeric>

#include "kernel/base/scratch.h"
#include "kernel/outline/fill.h"
#include "kernel/outline/flatten.h"

namespace karat {
namespace {

// In pixels an em. Outside these a stamp is too coarse, or saves nothing.
constexpr double kSmallestSnapped = 1;
constexpr double kLargestSnapped = 64;
// Below this, rounded baselines and sizes would show as uneven lines.
constexpr double kSmallestRounded = 5;
constexpr double kSizeStepsPerPixel = 8;
constexpr double kHaloStepsPerPixel = 16;

double roundedTo(double stepsPerUnit, double value) {
  return std::round(value * stepsPerUnit) / stepsPerUnit;
}

// The nearest whole number to a coordinate near the canvas, without a call to floor.
int nearestTo(double value) {
  constexpr int kBias = 4096;
  return static_cast<int>(value + (kBias + 0.5)) - kBias;
}

// Calls paint(index, strip) for each row of tiles that an area touches, row by row, and draws each row.
template <typename Paint>
void drawByRows(std::span<const PixelRect> areas, const Brush& brush, ShapeSink& sink,
                const Cancellation& cancellation, Paint paint) {
  thread_local Scratch<CoverageStrip> ownStrip;
  thread_local Scratch<std::vector<uint32_t>> ownEnds;
  thread_local Scratch<std::vector<uint32_t>> ownOrder;
  if (areas.empty()) return;
  CoverageStrip& strip = *ownStrip;
  std::vector<uint32_t>& ends = *ownEnds;
  std::vector<uint32_t>& order = *ownOrder;

  PixelRect all = areas[0];
  for (const PixelRect& area : areas) {
    all = {std::min(all.left, area.left), std::min(all.top, area.top), std::max(all.right, area.right),
           std::max(all.bottom, area.bottom)};
  }
  const int firstRow = all.top >> kTileShift;
  const auto forEachVisit = [&](auto visit) {
    for (uint32_t index = 0; index < areas.size(); ++index) {
      const int last = (areas[index].bottom - 1) >> kTileShift;
      for (int row = areas[index].top >> kTileShift; row <= last; ++row) visit(row - firstRow, index);
    }
  };
  ends.assign(((all.bottom - 1) >> kTileShift) - firstRow + 2, 0);
  forEachVisit([&](int row, uint32_t) { ++ends[row + 1]; });
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  recycle(order);
  order.resize(ends.back());
  forEachVisit([&](int row, uint32_t index) { order[ends[row]++] = index; });

  strip.reset(all.left, all.right);
  for (uint32_t row = 0, visit = 0; row + 1 < ends.size(); ++row) {
    strip.moveTo((firstRow + static_cast<int>(row)) * kTileSide);
    for (; visit < ends[row]; ++visit) {
      if (visit % 4096 == 4095) cancellation.throwIfFired();
      paint(order[visit], strip);
    }
    strip.flush(brush, sink);
  }
}

void appendGlyph(const Outline& glyph, const Affine& toFromGlyph, Outline& to) {
  checkVertexCount(to.points().size() + glyph.points().size());
  const Point* point = glyph.points().data();
  const auto at = [&](int index) { return toFromGlyph(point[index]); };
  for (const Outline::Verb verb : glyph.verbs()) {
    switch (verb) {
      case Outline::Verb::Move:
        to.moveTo(toFromGlyph(*point++));
        break;
      case Outline::Verb::Line:
        to.lineTo(toFromGlyph(*point++));
        break;
      case Outline::Verb::Conic:
        to.quadTo(at(0), at(1));
        point += 2;
        break;
      case Outline::Verb::Cubic:
        to.cubicTo(at(0), at(1), at(2));
        point += 3;
        break;
      case Outline::Verb::Close:
        to.close();
        break;
    }
  }
}

}  // namespace

Lettering::Lettering(std::span<const Letter> letters, double size, double haloWidth,
                     const Affine& canvasFromText, uint64_t frame, ShapeSink& sink,
                     const Cancellation& cancellation, LetterPosture posture)
    : letters_(letters),
      size_(size),
      halo_(haloWidth / size),
      textFromEm_{{size, 0}, {-posture.slant * size, size}, {}},
      canvasFromText_(canvasFromText),
      canvasFromEm_{canvasFromText.vector(textFromEm_.xAxis), canvasFromText.vector(textFromEm_.yAxis), {}},
      clip_{{1.0 * sink.clip().left, 1.0 * sink.clip().top},
            {1.0 * sink.clip().right, 1.0 * sink.clip().bottom}},
      frame_(frame),
      sink_(sink),
      cancellation_(cancellation) {
  const auto [smaller, larger] =
      std::minmax({std::abs(canvasFromEm_.xAxis.x), std::abs(canvasFromEm_.yAxis.y)});
  double furthest = 0;
  for (const Letter& letter : letters) {
    const Box& box = letter.glyph->box;
    furthest = std::max(furthest, letter.weight + std::max({-box.low.x, -box.low.y, box.high.x, box.high.y}));
  }
  snapped_ = !posture.exact && canvasFromEm_.keepsAxes() && smaller >= kSmallestSnapped &&
             larger <= kLargestSnapped && (furthest + halo_) * larger <= kFurthestStampInk;
  if (!snapped_ || smaller < kSmallestRounded) return;
  // Labels that are sized by their data then share stamps. Their glyphs' places keep the exact size.
  wholeBaselines_ = !posture.gliding;
  canvasFromEm_.xAxis.x = roundedTo(kSizeStepsPerPixel, canvasFromEm_.xAxis.x);
  canvasFromEm_.yAxis.y = roundedTo(kSizeStepsPerPixel, canvasFromEm_.yAxis.y);
  halo_ = roundedTo(kHaloStepsPerPixel, halo_ * larger) / roundedTo(kSizeStepsPerPixel, larger);
}

Quarters Lettering::snappedOrigin(const Letter& letter) const {
  const Point origin = canvasFromText_(letter.origin);
  return {nearestTo(4 * origin.x), wholeBaselines_ ? 4 * nearestTo(origin.y) : nearestTo(4 * origin.y)};
}

Box Lettering::boxOnCanvas(const Letter& letter, double reach) const {
  const Box& box = letter.glyph->box;
  const Point half = (box.high - box.low) * 0.5 + Point{reach + letter.weight, reach + letter.weight};
  const Point centre = canvasFromText_(letter.origin) + canvasFromEm_.vector((box.low + box.high) * 0.5);
  const Affine& map = canvasFromEm_;
  return Box{centre, centre}.grown({std::abs(map.xAxis.x) * half.x + std::abs(map.yAxis.x) * half.y + 1,
                                    std::abs(map.xAxis.y) * half.x + std::abs(map.yAxis.y) * half.y + 1});
}

bool Lettering::visible(const Letter& letter) const { return !boxOnCanvas(letter, 0).misses(clip_); }

Affine Lettering::canvasFromGlyph(const Letter& letter) const {
  if (!snapped_) return {canvasFromEm_.xAxis, canvasFromEm_.yAxis, canvasFromText_(letter.origin)};
  const Quarters origin = snappedOrigin(letter);
  return {canvasFromEm_.xAxis, canvasFromEm_.yAxis, {0.25 * origin.x, 0.25 * origin.y}};
}

void Lettering::appendPlain(Point offset, Outline& outline) const {
  for (const Letter& letter : letters_) {
    if (letter.glyph->coloured()) continue;
    appendGlyph(letter.glyph->outline, {textFromEm_.xAxis, textFromEm_.yAxis, letter.origin + offset},
                outline);
  }
}

void Lettering::draw(Selection selection, const Brush& brush) const {
  if (brush.alpha == 0 || sink_.clip().empty()) return;
  return snapped_ ? stamp(selection, brush) : trace(selection, brush);
}

void Lettering::stamp(Selection selection, const Brush& brush) const {
  struct Imprint {
    const Letter* letter;
    Quarters origin;
  };
  thread_local Scratch<StampCache> ownCache;
  thread_local Scratch<std::vector<Imprint>> ownImprints;
  thread_local Scratch<std::vector<PixelRect>> ownAreas;
  StampCache& cache = *ownCache;
  std::vector<Imprint>& imprints = *ownImprints;
  std::vector<PixelRect>& areas = *ownAreas;
  recycle(imprints);
  recycle(areas);

  const PixelRect clip = sink_.clip();
  for (const Letter& letter : letters_) {
    if (!selection.takes(*letter.glyph)) continue;
    const Box box = boxOnCanvas(letter, selection.reach);
    if (box.misses(clip_)) continue;
    const PixelRect area{nearestTo(box.low.x) - 2, std::max(nearestTo(box.low.y), clip.top),
                         nearestTo(box.high.x) + 2, std::min(nearestTo(box.high.y), clip.bottom)};
    if (area.empty()) continue;
    imprints.push_back({&letter, snappedOrigin(letter)});
    areas.push_back(area);
  }

  cache.beginFrame(frame_);
  drawByRows(areas, brush, sink_, cancellation_, [&](uint32_t index, CoverageStrip& strip) {
    const auto& [letter, origin] = imprints[index];
    strip.add(cache.stamp(*letter->glyph, canvasFromEm_.xAxis.x, canvasFromEm_.yAxis.y,
                          selection.reach + letter->weight, origin));
  });
}

void Lettering::trace(Selection selection, const Brush& brush) const {
  thread_local Scratch<Outline> ownRegular;
  Outline& regular = *ownRegular;
  thread_local Scratch<Outline> ownThickened;
  Outline& thickened = *ownThickened;
  regular.clear();
  thickened.clear();
  double weight = 0;
  for (const Letter& letter : letters_) {
    if (!selection.takes(*letter.glyph) || boxOnCanvas(letter, selection.reach).misses(clip_)) continue;
    appendGlyph(letter.glyph->outline, {textFromEm_.xAxis, textFromEm_.yAxis, letter.origin},
                letter.weight > 0 ? thickened : regular);
    weight = std::max(weight, letter.weight);
  }
  if (selection.reach + weight == 0) {
    return fillOutline(regular, canvasFromText_, FillRule::NonZero, false, brush, sink_, cancellation_);
  }

  Tracing tracing;
  tracing.trace(regular, canvasFromText_, selection.reach * size_, sink_.clip(), cancellation_);
  tracing.trace(thickened, canvasFromText_, (selection.reach + weight) * size_, sink_.clip(), cancellation_);
  std::vector<PixelRect> areas(tracing.shapes().size());
  std::ranges::transform(tracing.shapes(), areas.begin(), [](const Shape& shape) { return boundsOf(shape); });
  drawByRows(areas, brush, sink_, cancellation_, [&](uint32_t index, CoverageStrip& strip) {
    tracing.unite(tracing.shapes()[index], strip.touch(areas[index]));
  });
}

}  // namespace karat
