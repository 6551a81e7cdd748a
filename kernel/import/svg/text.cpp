#include "kernel/import/svg/text.h"

#include <algorithm>

#include "kernel/import/svg/paints.h"
#include "kernel/import/svg/text_layout.h"
#include "kernel/scene/vector/regions.h"

namespace karat::svg {
namespace {

// In ems.
constexpr double kDecorationThickness = 0.055;
constexpr double kUnderlineDrop = 0.1;
constexpr double kLineThroughRise = 0.29;

Box cellsOf(const PlacedRun& run) {
  return {{0, -run.metrics.ascent}, {std::max(run.metrics.width, 0.0), run.metrics.descent}};
}

class RunPainter {
 public:
  RunPainter(PlacedRun& run, const Context& context, const Box& box)
      : run_(run), context_(context), box_(box) {
    // Text that is only moved keeps the user's space, so that it needs no group of its own.
    const Affine& placing = run.userFromRun;
    if (placing.keepsAxes() && placing.xAxis.x == 1 && placing.yAxis.y == 1) {
      origin_ = placing.origin;
    } else {
      userFromItem_ = placing;
    }
    run.text.set_x(origin_.x);
    run.text.set_y(origin_.y);
  }

  Drawing paint() && {
    const TextSpan& span = *run_.first->span;
    decorate(kUnderline, kUnderlineDrop * run_.text.size());
    decorate(kOverline, -run_.metrics.ascent);
    if (run_.text.text().find_first_not_of(' ') != std::string::npos) {
      addPainted(span, [&](v1::Item& item) -> v1::Text& { return *item.mutable_text() = run_.text; });
    }
    decorate(kLineThrough, -kLineThroughRise * run_.text.size());
    drawing_.transform(userFromItem_);
    drawing_.fade(span.opacity);
    return std::move(drawing_);
  }

 private:
  // `make` turns an item into a text or a path, and returns that.
  template <typename Make>
  void addPainted(const TextSpan& span, Make make) {
    const Context context = context_.within(span.style);
    const Affine itemFromUser = userFromItem_.inverse().value_or(Affine{});
    v1::Paint fill;
    v1::Stroke stroke;
    int depth = 0;
    const bool filled = writeFill(*span.element, context, box_, fill, depth);
    const bool stroked = writeStroke(*span.element, context, box_, itemFromUser, stroke, depth);
    if (!filled && !stroked) return;
    if (filled) transformPaint(itemFromUser, fill);
    if (stroked && span.style.nonScalingStroke)
      stroke.set_width(stroke.width() / context.hostFromUser.largestScale());

    const std::array<Layering, 3>& order = span.style.paintOrder;
    const bool strokeFirst =
        filled && stroked &&
        std::ranges::find(order, Layering::Stroke) < std::ranges::find(order, Layering::Fill);
    // The fill must not move to the pixel grid without its stroke.
    if (strokeFirst) run_.text.set_exact(true);
    auto* painted = &make(drawing_.add({}, depth));
    const double reach = stroked ? stroke.width() * stroke.miter_limit() / 2 : 0;
    if (stroked) painted->mutable_stroke()->Swap(&stroke);
    if (strokeFirst) painted = &make(drawing_.add({}, depth));
    if (filled) painted->mutable_fill()->Swap(&fill);

    // Letters may reach out of their cells, by a slant, an accent or tight spacing.
    const double margin = reach + run_.text.size() / 2 +
                          std::max(-run_.text.letter_spacing(), 0.0) * static_cast<double>(run_.letters);
    const Box cells = cellsOf(run_);
    drawing_.ink =
        united(drawing_.ink, Box{cells.low + origin_, cells.high + origin_}.grown({margin, margin}));
  }

  // A line takes the paints of the span that asks for it.
  void decorate(Decoration line, double drop) {
    const TextSpan* span = run_.first->span;
    while (span && (span->style.decorations & line) == 0) span = span->parent;
    if (!span || context_.clipping || run_.advance <= 0) return;
    addPainted(*span, [&](v1::Item& item) -> v1::Path& {
      writeRect(boxAt(origin_ + Point{0, drop}, {run_.advance, kDecorationThickness * run_.text.size()}),
                *item.mutable_path()->mutable_rect());
      return *item.mutable_path();
    });
  }

  PlacedRun& run_;
  const Context& context_;
  const Box& box_;
  Affine userFromItem_;
  Point origin_;
  Drawing drawing_;
};

}  // namespace

Drawing drawText(const Element& text, const Context& context) {
  const TextContent content = readTextContent(text, context);
  std::vector<PlacedRun> runs = layOutRuns(content, context);
  std::erase_if(runs, [](const PlacedRun& run) { return run.hidden || run.text.size() == 0; });
  Box box;
  for (const PlacedRun& run : runs) box = united(box, transformedBox(run.userFromRun, cellsOf(run)));
  Drawing drawing;
  drawing.box = box;
  for (PlacedRun& run : runs) {
    if (run.first->span->style.visible) drawing.append(RunPainter(run, context, box).paint());
  }
  return drawing;
}

}  // namespace karat::svg
