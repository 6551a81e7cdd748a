// Widgets that hold others.
#include "kernel/scene/cells/widgets/widget.h"

namespace karat {
namespace {

constexpr WidgetSize kLeastDialog{20, 5};

bool isFramed(const v1::Widget& widget) { return widget.has_border() || widget.kind() == v1::Widget::MODAL; }

// A title takes the top row, whether or not a border runs along it.
CellRect insideFrame(const v1::Widget& widget, const CellRect& whole) {
  const CellRect inner = isFramed(widget) ? insideBorder(whole, widget.border()) : whole;
  return inner.inset(!widget.text().empty() && inner.y == whole.y ? 1 : 0, 0, 0, 0);
}

void drawDividers(const WidgetJob& job, const CellRect& inner, const Cell& style) {
  const v1::Widget& widget = job.widget;
  const std::u32string_view characters = borderCharacters(widget.border().kind());
  const auto piece = [&](size_t index) { return style.showing(Symbol::narrow(characters[index])); };
  const auto meet = [&](v1::CellBorder::Side side, int64_t x, int64_t y, size_t index) {
    if (isFramed(widget) && hasSide(widget.border(), side)) job.pen.put(x, y, piece(index));
  };
  const CellPen pen = job.pen.within(inner);
  for (const uint32_t row : widget.row_dividers()) {
    if (row >= inner.height) continue;
    pen.fill({0, row, inner.width, 1}, piece(0));
    meet(v1::CellBorder::LEFT, inner.x - 1, inner.y + row, 6);
    meet(v1::CellBorder::RIGHT, inner.right(), inner.y + row, 7);
  }
  for (const uint32_t column : widget.column_dividers()) {
    if (column >= inner.width) continue;
    pen.fill({column, 0, 1, inner.height}, piece(1));
    meet(v1::CellBorder::TOP, inner.x + column, inner.y - 1, 8);
    meet(v1::CellBorder::BOTTOM, inner.x + column, inner.bottom(), 9);
    pen.context().spend(widget.row_dividers().size());
    for (const uint32_t row : widget.row_dividers()) pen.put(column, row, piece(10));
  }
}

}  // namespace

WidgetSize measurePanel(const WidgetMeasure& measure) {
  const v1::Widget& widget = measure.widget;
  const CellRect inner = insideFrame(widget, {0, 0, 2, 2});
  const WidgetSize frame{2 - inner.width, 2 - inner.height};
  WidgetSize size = measureChildren(
      {widget, measure.context, measure.room > 0 ? std::max<int64_t>(measure.room - frame.width, 1) : 0});
  for (const v1::CellSpan& span : widget.canvas()) {
    size = {std::max(size.width, span.column() + measure.columnsOf(span.text())),
            std::max(size.height, int64_t{span.row()} + 1)};
  }
  const int64_t title = measure.columnsOf(widget.text());
  const WidgetSize least = widget.kind() == v1::Widget::MODAL ? kLeastDialog : WidgetSize{};
  return {
      std::max({size.width + frame.width, title > 0 && isFramed(widget) ? title + 4 : title, least.width}),
      std::max(size.height + frame.height, least.height)};
}

void drawPanel(const WidgetJob& job) {
  const v1::Widget& widget = job.widget;
  const CellRect inner = insideFrame(widget, job.pen.all());
  // Without a background of its own it lets through what the buffer holds.
  if (!job.look.body.bg.isReset() || widget.kind() == v1::Widget::MODAL) job.clear();
  const Cell lines = under([] { return "border"; },
                           [&] {
                             if (isFramed(widget)) job.pen.draw(widget.border(), job.look.muted);
                             return job.pen.context().styled(job.look.muted, widget.border().style());
                           });
  drawDividers(job, inner, lines);
  if (!widget.text().empty()) {
    const int64_t margin = isFramed(widget) ? 1 : 0;
    job.pen.within(job.pen.all().inset(0, margin, 0, margin))
        .write(0, 0, margin > 0 ? fmt::format(" {} ", widget.text()) : widget.text(), job.look.accent);
  }
  const CellPen pen = job.pen.within(inner);
  for (int i = 0; i < widget.canvas_size(); ++i)
    underEntry("canvas", i, [&] { pen.draw(widget.canvas(i), job.look.body); });
  drawChildren(job, pen);
}

void drawModal(const WidgetJob& job) {
  const CellRect all = job.pen.all();
  const WidgetSize wanted = measureWidget(job.widget, all.width, job.pen.context());
  const WidgetSize size{std::min(wanted.width, all.width), std::min(wanted.height, all.height)};
  // What had popped up so far lies under it.
  while (job.pen.visibleRows() > 0 && !job.popups.empty()) {
    job.popups.front()();
    job.popups.pop_front();
  }
  job.pen.fill(all, job.look.muted.showing(Symbol::narrow(U'░')));
  drawPanel({job.widget, job.look,
             job.pen.within(
                 {(all.width - size.width) / 2, (all.height - size.height) / 2, size.width, size.height}),
             job.theme, job.popups});
}

WidgetSize measureTabs(const WidgetMeasure& measure) {
  const v1::Widget& widget = measure.widget;
  WidgetSize size{-1, 0};
  for (const std::string& title : widget.items()) size.width += measure.columnsOf(title) + 3;
  for (int i = 0; i < widget.children_size(); ++i) {
    const WidgetSize page = underEntry(
        "children", i, [&] { return measureWidget(widget.children(i), measure.room, measure.context); });
    size = {std::max(size.width, page.width), std::max(size.height, page.height)};
  }
  return {std::max<int64_t>(size.width, 0), size.height + 1};
}

void drawTabs(const WidgetJob& job) {
  const v1::Widget& widget = job.widget;
  if (widget.children_size() > widget.items_size())
    fail(ErrorCode::BadInput, "children: has {} pages for {} items", widget.children_size(),
         widget.items_size());
  const int64_t active = firstSelected(widget, widget.items_size()).value_or(0);
  job.clear();
  int64_t x = 0;
  for (int i = 0; i < widget.items_size(); ++i) {
    const std::string& title = widget.items(i);
    x = 1 + (i == active ? job.pen.write(x, 0, fmt::format("[{}]", title), job.look.accent)
                         : job.pen.write(x, 0, fmt::format(" {} ", title), job.look.body));
  }
  const CellPen page = job.pen.within(job.pen.all().inset(1, 0, 0, 0));
  for (int i = 0; i < widget.children_size(); ++i)
    underEntry("children", i,
               [&] { drawWidget(widget.children(i), i == active ? page : page.blinded(), job); });
}

}  // namespace karat
