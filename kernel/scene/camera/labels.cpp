#include "kernel/scene/camera/labels.h"

#include "kernel/base/parallel.h"
#include "kernel/scene/text/text_item.h"
#include "kernel/scene/vector/regions.h"

namespace karat {
namespace {

constexpr double kDefaultLabelPadding = 2;
constexpr double kLargestLabel = 1e6;

double sizeOfLabel(const v1::Labels& labels, uint32_t index) {
  if (labels.size().empty()) return labels.style().has_size() ? labels.style().size() : 16;
  return labels.size(labels.size_size() > 1 ? static_cast<int>(index) : 0);
}

const std::string& textOfLabel(const v1::Labels& labels, uint32_t index) {
  return labels.text(labels.text_size() > 1 ? static_cast<int>(index) : 0);
}

// `text` is a copy of the style.
void setLabel(const v1::Labels& labels, uint32_t index, v1::Text& text) {
  text.set_text(textOfLabel(labels, index));
  text.set_size(sizeOfLabel(labels, index));
}

template <typename Read>
auto inStyle(Read read) {
  return under([] { return "style"; }, read);
}

void findLabelsOnCanvas(LabelSet& set) {
  const v1::Labels& labels = set.labels;
  const uint32_t count = countLabels(labels);
  const int dimensions = labels.anchors3d().empty() ? 2 : 3;
  const Numbers& anchors = dimensions == 2 ? labels.anchors() : labels.anchors3d();
  checkCoordinates(dimensions == 2 ? "anchors" : "anchors3d", anchors.data(), 0, anchors.size());
  checkCoordinates("priority", labels.priority().data(), 0, labels.priority_size());
  if (!labels.size().empty())
    checkSizes("size", {labels.size().data(), static_cast<size_t>(labels.size_size())}, {0, count},
               kLargestLabel);

  const v1::Text& style = labels.style();
  const Point offset{checkedCoordinate("style.x", style.x()), checkedCoordinate("style.y", style.y())};
  for (uint32_t index = 0; index < count; ++index) {
    const Projected seen =
        (*set.stance.lens)(set.stance.world(set.stance.pointAt(anchors.data(), dimensions, index)));
    if (!seen.inFront() || textOfLabel(labels, index).empty()) continue;
    const Point at = set.place.canvasFromItem(seen.point());
    const Point origin = at + offset * set.scale;
    const double reach =
        set.scale * roughReachOf(style, textOfLabel(labels, index).size(), sizeOfLabel(labels, index));
    if (std::abs(at.x) + std::abs(at.y) <= kLargestNumber &&
        !Box{origin, origin}.grown({reach, reach}).misses(boxOf(set.place.clip)))
      set.onCanvas.push_back({index, seen.point(), {origin, origin}});
  }
}

// Grows each label's box from its origin to its whole size.
void measureLabels(LabelSet& set, SceneAssets& assets, const Cancellation& cancellation) {
  const v1::Labels& labels = set.labels;
  const double padding = labels.has_padding() ? labels.padding() : kDefaultLabelPadding;
  parallelFor(set.onCanvas.size(), kLabelsPerStep, [&](size_t begin, size_t end) {
    v1::Text text = labels.style();
    for (Label& label : std::span(set.onCanvas).subspan(begin, end - begin)) {
      cancellation.throwIfFired();
      setLabel(labels, label.index, text);
      const Box lines = inStyle([&] { return measureText(text, assets).box; });
      const Box box{label.box.low + lines.low * set.scale, label.box.low + lines.high * set.scale};
      label.shown = !box.misses(boxOf(set.place.clip));
      label.box = box.grown(Point{padding, padding} * set.scale);
    }
  });
}

// The boxes that are taken, listed by the cells of a grid.
class TakenBoxes {
 public:
  explicit TakenBoxes(const PixelRect& area)
      : area_(area),
        cellSide_(std::max({area.width(), area.height(), kCellsAcross}) / double{kCellsAcross}),
        cells_(size_t{kCellsAcross} * kCellsAcross) {}

  bool collides(const Box& box) {
    bool found = false;
    forEachCell(box, [&](const std::vector<Box>& cell) {
      found = found || std::ranges::any_of(cell, [&](const Box& taken) { return !taken.misses(box); });
    });
    return found;
  }

  void take(const Box& box) {
    forEachCell(box, [&](std::vector<Box>& cell) { cell.push_back(box); });
  }

 private:
  static constexpr int32_t kCellsAcross = 64;

  template <typename Visit>
  void forEachCell(const Box& box, Visit visit) {
    const auto cellOf = [&](double offset) {
      return static_cast<size_t>(std::clamp(offset / cellSide_, 0.0, kCellsAcross - 1.0));
    };
    for (size_t row = cellOf(box.low.y - area_.top); row <= cellOf(box.high.y - area_.top); ++row) {
      for (size_t column = cellOf(box.low.x - area_.left); column <= cellOf(box.high.x - area_.left);
           ++column)
        visit(cells_[row * kCellsAcross + column]);
    }
  }

  PixelRect area_;
  double cellSide_;
  std::vector<std::vector<Box>> cells_;
};

void hideCollisions(std::span<const std::shared_ptr<LabelSet>> sets) {
  struct Contender {
    double priority;
    Label* label;
  };
  std::vector<Contender> contenders;
  PixelRect area;
  for (const std::shared_ptr<LabelSet>& set : sets) {
    area = unite(area, set->place.clip);
    const Numbers& priorities = set->labels.priority();
    for (Label& label : set->onCanvas) {
      if (!label.shown) continue;
      contenders.push_back({priorities.empty()
                                ? HUGE_VAL
                                : priorities[priorities.size() > 1 ? static_cast<int>(label.index) : 0],
                            &label});
    }
  }
  std::ranges::stable_sort(contenders, std::greater(), &Contender::priority);
  TakenBoxes taken(area);
  for (const auto& [priority, label] : contenders) {
    label->shown = priority == HUGE_VAL || !taken.collides(label->box);
    if (label->shown) taken.take(label->box);
  }
}

// Glyphs lie on quarters of a pixel. With its anchor on one too, each keeps its place among the others as the
// label moves. The nudge settles any that lie just between two.
double snappedToQuarters(double coordinate) { return std::floor(4 * coordinate + 0.5) / 4 + 0x1p-20; }

}  // namespace

double roughReachOf(const v1::Text& style, size_t bytes, double size) {
  const double step = size * std::max(style.line_height(), 2.0) + std::abs(style.letter_spacing());
  return step * static_cast<double>(bytes + 2) + style.width() + style.halo().width();
}

std::span<Label> LabelSet::ofStep(uint32_t firstIndex) {
  return {std::ranges::lower_bound(onCanvas, firstIndex, {}, &Label::index),
          std::ranges::lower_bound(onCanvas, firstIndex + kLabelsPerStep, {}, &Label::index)};
}

uint32_t countLabels(const v1::Labels& labels) {
  if (!labels.anchors().empty() && !labels.anchors3d().empty())
    fail(ErrorCode::BadInput, "anchors3d: give either anchors or anchors3d, not both");
  const uint32_t count = countGroups("anchors", labels.anchors(), 2, "label") +
                         countGroups("anchors3d", labels.anchors3d(), 3, "label");
  if (count == 0 && !labels.text().empty()) fail(ErrorCode::BadInput, "anchors: is required");
  checkColumnLength("text", labels.text_size(), count);
  if (!labels.size().empty()) checkColumnLength("size", labels.size_size(), count);
  if (!labels.color().empty()) checkColumnLength("color", labels.color_size(), count);
  if (!labels.priority().empty()) checkColumnLength("priority", labels.priority_size(), count);
  checkedSize("padding", labels.padding(), kLargestLabel);

  const v1::Text& style = labels.style();
  if (!style.text().empty())
    fail(ErrorCode::BadInput, "style.text: has no use here; give the labels their text");
  if (!style.has_fill() && !style.has_stroke() && labels.color().empty())
    fail(ErrorCode::BadInput, "style.fill: is required without a color");
  if (style.fill().has_pattern() || style.stroke().paint().has_pattern() ||
      style.halo().paint().has_pattern())
    fail(ErrorCode::BadInput, "style: a label cannot be painted with a pattern");
  return count;
}

void placeLabels(std::span<const std::shared_ptr<LabelSet>> sets, SceneAssets& assets,
                 const Cancellation& cancellation) {
  const bool contested =
      std::ranges::any_of(sets, [](const auto& set) { return !set->labels.priority().empty(); });
  for (const std::shared_ptr<LabelSet>& set : sets) {
    under([&] { return set->path.text(); },
          [&] {
            findLabelsOnCanvas(*set);
            if (contested) measureLabels(*set, assets, cancellation);
          });
  }
  if (contested) hideCollisions(sets);
}

void lowerLabels(LabelSet& set, uint32_t firstIndex, const VectorJob& job) {
  const v1::Labels& labels = set.labels;
  v1::Text text = labels.style();
  // A fault must not depend on what the camera sees, so colours and the style are checked whatever shows.
  std::vector<uint32_t> colours;
  const int first = labels.color_size() > 1 ? static_cast<int>(firstIndex) : 0;
  for (int i = first; i < std::min<int>(first + kLabelsPerStep, labels.color_size()); ++i)
    colours.push_back(job.palette.colour("color", labels.color(i), i));
  if (!colours.empty()) text.mutable_fill()->set_rgba(colours[0]);
  if (firstIndex == 0) inStyle([&] { lowerItem(text, job); });

  VectorJob pinned = job;
  for (Label& label : set.ofStep(firstIndex)) {
    if (!label.shown) continue;
    setLabel(labels, label.index, text);
    if (colours.size() > 1) text.mutable_fill()->set_rgba(colours[label.index - firstIndex]);
    const Point at = job.canvasFromItem(label.anchor);
    pinned.canvasFromItem = {
        {set.scale, 0}, {0, set.scale}, {snappedToQuarters(at.x), snappedToQuarters(at.y)}};
    inStyle([&] { lowerItem(text, pinned, true); });
    job.endInstance(label.index);
  }
}

}  // namespace karat
