// Widgets that show one value.
#include "kernel/scene/cells/widgets/widget.h"

namespace karat {
namespace {

constexpr int64_t kUsualControlLength = 20;

std::string_view switchMark(const v1::Widget& widget) {
  if (widget.kind() == v1::Widget::CHECKBOX) return widget.checked() ? "[✓]" : "[ ]";
  return widget.checked() ? "[ON ]" : "[OFF]";
}

CellRect insideOwnBorder(const v1::Widget& widget, const CellRect& whole) {
  return widget.has_border() ? insideBorder(whole, widget.border()) : whole;
}

double rangeOfValue(const v1::Widget& widget) {
  const double range = (widget.has_max() ? checkedCoordinate("max", widget.max()) : 1) -
                       checkedCoordinate("min", widget.min());
  if (!widget.has_max() && widget.value() > 1)
    fail(ErrorCode::BadInput, "value: {} is past max, which defaults to 1", widget.value());
  if (range < 0) fail(ErrorCode::BadInput, "max: is less than min");
  return range;
}

// From 0 to 1, where the value can go `range` beyond the least.
double shareOfValue(const v1::Widget& widget, double range) {
  double way = checkedCoordinate("value", widget.value()) - widget.min();
  if (checkedSize("step", widget.step()) > 1e-100) way = std::round(way / widget.step()) * widget.step();
  return range > 1e-100 ? std::clamp(way / range, 0.0, 1.0) : 0;
}

int64_t nearestCells(double share, int64_t cells) { return std::llround(share * static_cast<double>(cells)); }

Cell showingCharacter(const Cell& style, char32_t character) {
  return style.showing(Symbol::narrow(character));
}

}  // namespace

WidgetSize measureButton(const WidgetMeasure& measure) {
  const int64_t columns = measure.columnsOf(measure.widget.text());
  return {columns + (measure.widget.variant() == v1::Widget::FLAT ? 2 : 4),
          measure.widget.variant() == v1::Widget::OUTLINED ? 3 : 1};
}

void drawButton(const WidgetJob& job) {
  job.clear();
  CellPen face = job.pen;
  if (job.widget.variant() == v1::Widget::OUTLINED) {
    // One row has room only for its sides.
    v1::CellBorder border;
    if (job.pen.height() < 3) {
      border.add_sides(v1::CellBorder::LEFT);
      border.add_sides(v1::CellBorder::RIGHT);
    }
    job.pen.draw(border, job.look.body);
    face = job.pen.within(job.pen.all().inset(0, 1, 0, 1));
  }
  writeAligned(face, job.middleRow(), job.widget.text(), v1::Widget::CENTER, job.look.body);
}

WidgetSize measureTextBox(const WidgetMeasure& measure) {
  const v1::Widget& widget = measure.widget;
  const CellRect inner = insideOwnBorder(widget, {0, 0, 2, 2});
  const int64_t columns = std::max(
      {kUsualControlLength, measure.columnsOf(widget.text()) + 1, measure.columnsOf(widget.placeholder())});
  return {columns + 2 - inner.width, 3 - inner.height};
}

void drawTextBox(const WidgetJob& job) {
  const v1::Widget& widget = job.widget;
  CellContext& context = job.pen.context();
  job.clear();
  if (widget.has_border())
    under([] { return "border"; }, [&] { job.pen.draw(widget.border(), job.look.muted); });
  const CellPen pen = job.pen.within(insideOwnBorder(widget, job.pen.all()));

  const Symbol mask = context.symbol("passwordChar", widget.password_char());
  std::vector<Symbol> symbols;
  context.spend(widget.text().size());
  context.graphemes.forEach(widget.text(), [&](Symbol symbol) {
    if (!widget.has_max_chars() || symbols.size() < widget.max_chars())
      symbols.push_back(widget.password_char().empty() ? symbol : mask);
  });
  if (symbols.empty())
    pen.write(0, 0, widget.placeholder(),
              {.fg = job.look.body.fg, .bg = job.look.body.bg, .modifiers = kDim});
  const size_t cursor =
      std::min<size_t>(widget.has_cursor() ? widget.cursor() : symbols.size(), symbols.size());
  const bool showsCursor = widget.focused() && !job.look.disabled;
  if (showsCursor) symbols.emplace_back();

  size_t first = widget.scroll();
  if (!widget.has_scroll() && showsCursor) {
    int64_t columns = symbols[first = cursor].columns();
    while (first > 0 && (columns += symbols[first - 1].columns()) <= pen.width()) --first;
  }
  int64_t x = 0;
  for (size_t i = first; i < symbols.size(); x += symbols[i++].columns())
    pen.put(x, 0, (showsCursor && i == cursor ? job.look.selected : job.look.body).showing(symbols[i]));
}

WidgetSize measureSwitch(const WidgetMeasure& measure) {
  const int64_t label = measure.columnsOf(measure.widget.text());
  return {measure.columnsOf(switchMark(measure.widget)) + (label > 0 ? label + 1 : 0), 1};
}

void drawSwitch(const WidgetJob& job) {
  job.clear();
  const int64_t end =
      job.pen.write(0, 0, switchMark(job.widget), job.widget.checked() ? job.look.accent : job.look.body);
  job.pen.write(end + 1, 0, job.widget.text(), job.look.body);
}

WidgetSize measureBar(const WidgetMeasure& measure) {
  const v1::Widget& widget = measure.widget;
  if (widget.kind() == v1::Widget::SCROLL_BAR && widget.variant() != v1::Widget::HORIZONTAL) return {1, 10};
  return {kUsualControlLength, 1};
}

void drawSlider(const WidgetJob& job) {
  job.clear();
  job.pen.fill({0, job.middleRow(), job.pen.width(), 1}, showingCharacter(job.look.muted, U'─'));
  job.pen.put(nearestCells(shareOfValue(job.widget, rangeOfValue(job.widget)), job.pen.width() - 1),
              job.middleRow(), showingCharacter(job.look.accent, U'█'));
}

void drawProgressBar(const WidgetJob& job) {
  // A hair is added, since a share such as 0.29 is stored a little short.
  const double share = shareOfValue(job.widget, rangeOfValue(job.widget)) + 1e-12;
  const int64_t width = job.pen.width();
  const auto done = static_cast<int64_t>(share * static_cast<double>(width));
  job.pen.fill(job.pen.all(), showingCharacter(job.look.muted, U'░'));
  job.pen.fill({0, 0, done, job.pen.height()}, showingCharacter(job.look.accent, U'█'));
  if (!job.widget.percentage() || width < 5) return;
  const std::string text = fmt::format("{}%", static_cast<int>(100 * share));
  int64_t x = (width - std::ssize(text)) / 2;
  for (const char digit : text) {
    job.pen.put(x, job.middleRow(), showingCharacter(x < done ? job.look.selected : job.look.body, digit));
    ++x;
  }
}

void drawScrollTrack(const CellPen& pen, bool horizontal, double start, double size, const WidgetLook& look) {
  const int64_t length = horizontal ? pen.width() : pen.height();
  const auto fill = [&](int64_t from, int64_t count, const Cell& cell) {
    pen.fill(horizontal ? CellRect{from, 0, count, 1} : CellRect{0, from, 1, count}, cell);
  };
  const int64_t arrow = length >= 3 ? 1 : 0;
  const int64_t track = length - 2 * arrow;
  const int64_t thumb = std::max<int64_t>(nearestCells(size, track), 1);
  fill(0, length, showingCharacter(look.muted, horizontal ? U'─' : U'│'));
  fill(0, arrow, showingCharacter(look.muted, horizontal ? U'◀' : U'▲'));
  fill(length - 1, arrow, showingCharacter(look.muted, horizontal ? U'▶' : U'▼'));
  fill(arrow + nearestCells(start, track - thumb), thumb, showingCharacter(look.accent, U'█'));
}

void drawScrollBar(const WidgetJob& job) {
  const double range = rangeOfValue(job.widget);
  const double page = checkedSize("pageSize", job.widget.page_size());
  job.clear();
  drawScrollTrack(job.pen, job.widget.variant() == v1::Widget::HORIZONTAL, shareOfValue(job.widget, range),
                  page > 0 ? page / (range + page) : 0, job.look);
}

WidgetSize measureToast(const WidgetMeasure& measure) {
  return {measure.columnsOf(measure.widget.text()) + 4, 1};
}

void drawToast(const WidgetJob& job) {
  const v1::Widget& widget = job.widget;
  const double age = job.pen.context().time - checkedCoordinate("start", widget.start());
  const double duration = widget.has_duration() ? checkedSize("duration", widget.duration()) : 3;
  if (age < 0 || age >= duration) return;
  const v1::Widget::Variant variant = widget.variant();
  job.clear();
  job.pen.put(1, job.middleRow(),
              showingCharacter(job.look.body, variant == v1::Widget::SUCCESS   ? U'✓'
                                              : variant == v1::Widget::WARNING ? U'⚠'
                                              : variant == v1::Widget::ERROR   ? U'✗'
                                                                               : U'ℹ'));
  job.pen.write(3, job.middleRow(), widget.text(), job.look.body);
}

}  // namespace karat
