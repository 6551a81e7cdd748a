// What the kinds of widget share. Each kind has a function that measures it and one that draws it, and their
// errors start with a field of the widget.
#pragma once

#include <deque>
#include <functional>

#include "kernel/scene/cells/cell_pen.h"
#include "kernel/scene/cells/widgets/theme.h"

namespace karat {

struct WidgetSize {
  int64_t width = 0;
  int64_t height = 0;
};

struct WidgetMeasure {
  const v1::Widget& widget;
  CellContext& context;
  int64_t room;  // how many columns it may take; 0 for any number

  int64_t columnsOf(std::string_view text) const {
    context.spend(text.size());
    return context.graphemes.columnsOf(text);
  }
  template <typename Texts>
  int64_t widest(const Texts& texts) const {
    int64_t columns = 0;
    for (const auto& text : texts) columns = std::max(columns, columnsOf(text));
    return columns;
  }
};

struct WidgetJob {
  const v1::Widget& widget;
  WidgetLook look;
  CellPen pen;  // its area is the widget's
  const WidgetTheme& theme;
  std::deque<std::function<void()>>& popups;  // drawn once all else has been

  WidgetMeasure measure() const { return {widget, pen.context(), pen.width()}; }
  void clear() const { pen.fill(pen.all(), look.body); }
  int64_t middleRow() const { return (pen.height() - 1) / 2; }
};

// page.cpp. These two take any kind. The job is that of the widget around it.
WidgetSize measureWidget(const v1::Widget& widget, int64_t room, CellContext& context);
void drawWidget(const v1::Widget& widget, const CellPen& pen, const WidgetJob& around);

// label.cpp
WidgetSize measureLabel(const WidgetMeasure& measure);
void drawLabel(const WidgetJob& job);
// Within the pen's width. Text that does not fit keeps its start.
void writeAligned(const CellPen& pen, int64_t y, std::string_view text, v1::Widget::Align align,
                  const Cell& style);

// controls.cpp
WidgetSize measureButton(const WidgetMeasure& measure);
void drawButton(const WidgetJob& job);
WidgetSize measureTextBox(const WidgetMeasure& measure);
void drawTextBox(const WidgetJob& job);
WidgetSize measureSwitch(const WidgetMeasure& measure);
void drawSwitch(const WidgetJob& job);
WidgetSize measureBar(const WidgetMeasure& measure);
void drawSlider(const WidgetJob& job);
void drawProgressBar(const WidgetJob& job);
void drawScrollBar(const WidgetJob& job);
// `start` and `size` are shares: of the thumb's way, and of its track.
void drawScrollTrack(const CellPen& pen, bool horizontal, double start, double size, const WidgetLook& look);
WidgetSize measureToast(const WidgetMeasure& measure);
void drawToast(const WidgetJob& job);

// collections.cpp
WidgetSize measureRadioGroup(const WidgetMeasure& measure);
void drawRadioGroup(const WidgetJob& job);
WidgetSize measureDropdown(const WidgetMeasure& measure);
void drawDropdown(const WidgetJob& job);
WidgetSize measureList(const WidgetMeasure& measure);
void drawList(const WidgetJob& job);
WidgetSize measureTable(const WidgetMeasure& measure);
void drawTable(const WidgetJob& job);
// Checks `selected` against a count, and returns its first.
std::optional<int64_t> firstSelected(const v1::Widget& widget, int64_t count);

// containers.cpp
WidgetSize measurePanel(const WidgetMeasure& measure);
void drawPanel(const WidgetJob& job);
void drawModal(const WidgetJob& job);
WidgetSize measureTabs(const WidgetMeasure& measure);
void drawTabs(const WidgetJob& job);

// layout.cpp, for a widget's children.
WidgetSize measureChildren(const WidgetMeasure& measure);
void drawChildren(const WidgetJob& job, const CellPen& inner);

}  // namespace karat
