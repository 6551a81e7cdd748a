// Widgets that show a row for each of several things.
#include <numeric>
#include <unordered_set>

#include "kernel/scene/cells/widgets/widget.h"

namespace karat {
namespace {

using WidgetNodes = google::protobuf::RepeatedPtrField<v1::Widget::Node>;

constexpr int64_t kColumnGap = 2;

void appendNodes(const v1::Widget& widget, const WidgetNodes& nodes, size_t depth,
                 std::vector<std::string>& lines) {
  static constexpr std::array kBullets{"•", "◦", "▪"};
  const bool tree = widget.kind() == v1::Widget::TREE;
  int number = 0;
  for (const v1::Widget::Node& node : nodes) {
    const std::string mark = tree                                       ? (node.children().empty() ? " "
                                                                           : node.open()           ? "▼"
                                                                                                   : "▶")
                             : widget.variant() == v1::Widget::NUMBERED ? fmt::format("{}.", ++number)
                                                                        : kBullets[depth % kBullets.size()];
    lines.push_back(fmt::format("{:{}}{} {}", "", 2 * depth, mark, node.text()));
    if (!tree || node.open()) appendNodes(widget, node.children(), depth + 1, lines);
  }
}

// Of a LIST, a TREE or a PRESENT_LIST.
std::vector<std::string> linesOfList(const v1::Widget& widget) {
  std::vector<std::string> lines(widget.items().begin(), widget.items().end());
  appendNodes(widget, widget.nodes(), 0, lines);
  return lines;
}

// Calls draw(index, pen, style, selected) for the rows that have scrolled into the area.
template <typename Draw>
void drawScrolledRows(const WidgetJob& job, const CellPen& area, int64_t count, Draw draw) {
  const v1::Widget& widget = job.widget;
  const int64_t hiddenRows = std::max<int64_t>(count - area.height(), 0);
  const int64_t toSelection = firstSelected(widget, count).value_or(0) + 1 - area.height();
  const int64_t first =
      std::clamp<int64_t>(widget.has_scroll() ? widget.scroll() : toSelection, 0, hiddenRows);
  const bool bar = widget.scroll_bar() && hiddenRows > 0;
  const std::unordered_set<int64_t> selected(widget.selected().begin(), widget.selected().end());
  for (int64_t y = 0; y < std::min(count - first, area.visibleRows()); ++y) {
    const CellPen pen = area.within({0, y, area.width() - (bar ? 1 : 0), 1});
    const bool chosen = selected.contains(first + y);
    const Cell& style = chosen ? job.look.selected : job.look.body;
    pen.fill(pen.all(), style);
    draw(static_cast<int>(first + y), pen, style, chosen);
  }
  if (!bar) return;
  drawScrollTrack(area.within({area.width() - 1, 0, 1, area.height()}), false,
                  static_cast<double>(first) / static_cast<double>(hiddenRows),
                  static_cast<double>(area.height()) / static_cast<double>(count), job.look);
}

std::vector<int64_t> widthsOfColumns(const WidgetMeasure& measure) {
  const v1::Widget& widget = measure.widget;
  std::vector<int64_t> widths;
  for (const v1::Widget::Column& column : widget.columns())
    widths.push_back(measure.columnsOf(column.title()));
  for (int i = 0; i < widget.rows_size(); ++i) {
    const v1::Widget::Row& row = widget.rows(i);
    if (!widget.columns().empty() && row.cells_size() > widget.columns_size())
      fail(ErrorCode::BadInput, "rows[{}].cells: has {} for {} columns", i, row.cells_size(),
           widget.columns_size());
    widths.resize(std::max<size_t>(widths.size(), row.cells_size()));
    for (int x = 0; x < row.cells_size(); ++x)
      widths[x] = std::max(widths[x], measure.columnsOf(row.cells(x)));
  }
  for (int x = 0; x < widget.columns_size(); ++x) {
    if (widget.columns(x).width() > 0) widths[x] = widget.columns(x).width();
  }
  return widths;
}

// The titles, and a rule under them.
int64_t headerRows(const v1::Widget& widget) {
  const auto titled = [](const v1::Widget::Column& column) { return !column.title().empty(); };
  return std::ranges::any_of(widget.columns(), titled) ? 2 : 0;
}

void checkRowStyles(const v1::Widget& widget, const CellContext& context) {
  for (int i = 0; i < widget.rows_size(); ++i) {
    underEntry("rows", i, [&] {
      const v1::Widget::Row& row = widget.rows(i);
      if (row.styles_size() > 1 && row.styles_size() != row.cells_size())
        fail(ErrorCode::BadInput, "styles: has {}; give one, or one for each cell", row.styles_size());
      for (const v1::CellStyle& style : row.styles()) context.styled({}, style, "styles");
    });
  }
}

const char* dropdownPlaceholder(const v1::Widget& widget) {
  return widget.placeholder().empty() ? "Select..." : widget.placeholder().c_str();
}

}  // namespace

std::optional<int64_t> firstSelected(const v1::Widget& widget, int64_t count) {
  if (widget.selected().empty()) return std::nullopt;
  if (widget.variant() == v1::Widget::NO_SELECTION)
    fail(ErrorCode::BadInput, "selected: must be empty with NO_SELECTION");
  if (widget.selected_size() > 1 && widget.variant() != v1::Widget::MULTIPLE_SELECTION)
    fail(ErrorCode::BadInput, "selected: only a LIST with MULTIPLE_SELECTION takes more than one");
  for (const uint32_t index : widget.selected()) {
    if (index >= count)
      fail(ErrorCode::BadInput, "selected: {} is past the last of {}; the first is 0", index, count);
  }
  return widget.selected(0);
}

WidgetSize measureRadioGroup(const WidgetMeasure& measure) {
  const v1::Widget& widget = measure.widget;
  const int64_t pitch = int64_t{widget.spacing()} + 1;
  return {measure.widest(widget.items()) + 4, std::max(widget.items_size() - 1, 0) * pitch + 1};
}

void drawRadioGroup(const WidgetJob& job) {
  const v1::Widget& widget = job.widget;
  const std::optional<int64_t> chosen = firstSelected(widget, widget.items_size());
  job.clear();
  for (int i = 0; i < widget.items_size(); ++i) {
    const int64_t y = i * (int64_t{widget.spacing()} + 1);
    job.pen.write(0, y, chosen == i ? "(●)" : "( )", chosen == i ? job.look.accent : job.look.body);
    job.pen.write(4, y, widget.items(i), job.look.body);
  }
}

WidgetSize measureDropdown(const WidgetMeasure& measure) {
  return {std::max(measure.widest(measure.widget.items()),
                   measure.columnsOf(dropdownPlaceholder(measure.widget))) +
              3,
          1};
}

void drawDropdown(const WidgetJob& job) {
  const v1::Widget& widget = job.widget;
  const std::optional<int64_t> chosen = firstSelected(widget, widget.items_size());
  const int64_t width = job.pen.width();
  const CellPen face = job.pen.within({0, 0, width, 1});
  face.fill(face.all(), job.look.body);
  face.write(0, 0, "[", job.look.body);
  face.within(face.all().inset(0, 2, 0, 1))
      .write(0, 0, chosen ? widget.items(static_cast<int>(*chosen)) : dropdownPlaceholder(widget),
             job.look.body);
  face.write(width - 2, 0, "▼]", job.look.body);
  if (!widget.expanded() || face.visibleRows() <= 0) return;

  // It opens upward if only there all of it fits.
  const int64_t count = widget.items_size();
  const bool upward = face.rowsBelow() < count && face.rowsAbove() >= count;
  const CellPen list =
      face.escapingTo({0, upward ? -count : 1, width, upward ? count : std::min(count, face.rowsBelow())});
  job.popups.emplace_back([job, list, count] {
    drawScrolledRows(job, list, count, [&](int index, const CellPen& pen, const Cell& style, bool) {
      pen.write(1, 0, job.widget.items(index), style);
    });
  });
}

WidgetSize measureList(const WidgetMeasure& measure) {
  const std::vector<std::string> lines = linesOfList(measure.widget);
  return {measure.widest(lines) + (measure.widget.scroll_bar() ? 1 : 0), std::ssize(lines)};
}

void drawList(const WidgetJob& job) {
  const std::vector<std::string> lines = linesOfList(job.widget);
  job.clear();
  drawScrolledRows(
      job, job.pen, std::ssize(lines),
      [&](int index, const CellPen& pen, const Cell& style, bool) { pen.write(0, 0, lines[index], style); });
}

WidgetSize measureTable(const WidgetMeasure& measure) {
  const std::vector<int64_t> widths = widthsOfColumns(measure);
  const int64_t gaps = kColumnGap * std::max<int64_t>(std::ssize(widths) - 1, 0);
  return {std::accumulate(widths.begin(), widths.end(), gaps) + (measure.widget.scroll_bar() ? 1 : 0),
          headerRows(measure.widget) + measure.widget.rows_size()};
}

void drawTable(const WidgetJob& job) {
  const v1::Widget& widget = job.widget;
  const CellContext& context = job.pen.context();
  checkRowStyles(widget, context);
  const std::vector<int64_t> widths = widthsOfColumns(job.measure());
  std::vector<int64_t> starts{0};
  for (const int64_t width : widths) starts.push_back(starts.back() + width + kColumnGap);
  const auto write = [&](const CellPen& row, int x, std::string_view text, const Cell& style) {
    const CellPen pen = row.within({starts[x], 0, widths[x], 1});
    pen.fill(pen.all(), style);
    writeAligned(pen, 0, text, x < widget.columns_size() ? widget.columns(x).align() : v1::Widget::LEFT,
                 style);
  };

  job.clear();
  const int64_t header = headerRows(widget);
  Cell titles = job.look.body;
  titles.modifiers |= kBold;
  for (int x = 0; header > 0 && x < widget.columns_size(); ++x)
    write(job.pen, x, widget.columns(x).title(), titles);
  if (header > 0) job.pen.fill({0, 1, job.pen.width(), 1}, job.look.muted.showing(Symbol::narrow(U'─')));
  drawScrolledRows(
      job, job.pen.within(job.pen.all().inset(header, 0, 0, 0)), widget.rows_size(),
      [&](int index, const CellPen& pen, const Cell& style, bool selected) {
        const v1::Widget::Row& row = widget.rows(index);
        const bool plain = selected || row.styles().empty();
        if (!plain && row.styles_size() == 1) pen.fill(pen.all(), context.styled(style, row.styles(0)));
        for (int x = 0; x < row.cells_size(); ++x) {
          write(pen, x, row.cells(x),
                plain ? style : context.styled(style, row.styles(std::min(x, row.styles_size() - 1))));
        }
      });
}

}  // namespace karat
