// Where a widget's children go. Hidden ones take no room, and a modal covers all the others.
#include "kernel/scene/cells/widgets/widget.h"

namespace karat {
namespace {

class ChildLayout {
 public:
  using Layout = v1::Widget::Layout;

  ChildLayout(const v1::Widget& widget, CellContext& context)
      : widget_(widget),
        layout_(widget.layout()),
        context_(context),
        vertical_(layout_.kind() == Layout::VERTICAL) {
    const auto& padding = layout_.padding();
    if (padding.size() == 3 || padding.size() > 4)
      fail(ErrorCode::BadInput, "layout.padding: has {} numbers; give 1, 2 or 4", padding.size());
    for (int side = 0; side < 4 && !padding.empty(); ++side) padding_[side] = padding[side % padding.size()];
    for (int i = 0; i < widget.children_size(); ++i) {
      const v1::Widget& child = widget.children(i);
      if (child.hidden() || child.kind() == v1::Widget::MODAL) continue;
      placed_.push_back(i);
      totalWeight_ += fixedLength(child) > 0 ? 0 : weightOf(child);
    }
  }

  WidgetSize preferred(int64_t room) const {
    const int64_t sides = padding_[1] + padding_[3];
    const int64_t inner = room > 0 ? std::max<int64_t>(room - sides, 1) : 0;
    const WidgetSize size = layout_.kind() == Layout::FREE   ? preferredFree(inner)
                            : layout_.kind() == Layout::GRID ? preferredGrid(inner)
                                                             : preferredLinear(inner);
    return {size.width + sides, size.height + padding_[0] + padding_[2]};
  }

  // For each child; nothing if it has no place.
  std::vector<std::optional<CellRect>> place(const CellRect& whole) const {
    const CellRect area = whole.inset(padding_[0], padding_[1], padding_[2], padding_[3]);
    std::vector<std::optional<CellRect>> places(widget_.children().size());
    if (layout_.kind() == Layout::GRID) {
      placeInGrid(area, places);
    } else if (layout_.kind() != Layout::FREE) {
      placeInLine(area, places);
    } else {
      for (const int i : placed_) {
        const v1::Widget& child = widget_.children(i);
        const WidgetSize size = sizeOf(i, std::max<int64_t>(area.width - child.x(), 1));
        places[i] = {area.x + child.x(), area.y + child.y(), size.width, size.height};
      }
    }
    return places;
  }

 private:
  WidgetSize sizeOf(int child, int64_t room) const {
    return underEntry("children", child,
                      [&] { return measureWidget(widget_.children(child), room, context_); });
  }
  static double weightOf(const v1::Widget& child) { return child.has_weight() ? child.weight() : 1; }
  int64_t fixedLength(const v1::Widget& child) const { return vertical_ ? child.height() : child.width(); }
  static int64_t bounded(int64_t length, const v1::Widget& child) {
    return std::max<int64_t>(
        std::min<int64_t>(length, child.has_max_length() ? child.max_length() : UINT32_MAX),
        child.min_length());
  }
  int64_t gapsBetween(int64_t count) const {
    return std::clamp<int64_t>(count - 1, 0, INT32_MAX) * layout_.spacing();
  }
  bool sharesLength() const { return !vertical_ || layout_.alignment() == Layout::STRETCH; }

  // In columns and rows.
  WidgetSize gridShape() const {
    const int64_t columns = std::clamp<int64_t>(layout_.columns(), 1, kMostGridCells);
    const int64_t rows = layout_.rows() > 0 ? layout_.rows() : (std::ssize(placed_) + columns - 1) / columns;
    return {columns, std::clamp<int64_t>(rows, 1, kMostGridCells)};
  }

  WidgetSize preferredFree(int64_t room) const {
    WidgetSize size;
    for (const int i : placed_) {
      const v1::Widget& child = widget_.children(i);
      const WidgetSize own = sizeOf(i, room > 0 ? std::max<int64_t>(room - child.x(), 1) : 0);
      size = {std::max(size.width, child.x() + own.width), std::max(size.height, child.y() + own.height)};
    }
    return size;
  }

  WidgetSize preferredGrid(int64_t room) const {
    const WidgetSize shape = gridShape();
    WidgetSize cell;
    for (const int i : placed_) {
      const WidgetSize own =
          sizeOf(i, room > 0 ? std::max<int64_t>((room - gapsBetween(shape.width)) / shape.width, 1) : 0);
      cell = {std::max(cell.width, own.width), std::max(cell.height, own.height)};
    }
    return {cell.width * shape.width + gapsBetween(shape.width),
            cell.height * shape.height + gapsBetween(shape.height)};
  }

  // Long enough that each child's share is what it prefers.
  WidgetSize preferredLinear(int64_t room) const {
    int64_t length = gapsBetween(std::ssize(placed_));
    int64_t breadth = 0;
    double shared = 0;
    for (const int i : placed_) {
      const v1::Widget& child = widget_.children(i);
      const WidgetSize own = sizeOf(i, vertical_ ? room : 0);
      const int64_t along = bounded(vertical_ ? own.height : own.width, child);
      breadth = std::max(breadth, vertical_ ? own.width : own.height);
      if (!sharesLength() || fixedLength(child) > 0) {
        length += along;
      } else if (weightOf(child) > 0) {
        shared = std::max(shared, std::ceil(static_cast<double>(along) * totalWeight_ / weightOf(child)));
      }
    }
    length += static_cast<int64_t>(std::min(shared, 1.0 * UINT32_MAX));
    return vertical_ ? WidgetSize{breadth, length} : WidgetSize{length, breadth};
  }

  void placeInGrid(const CellRect& area, std::vector<std::optional<CellRect>>& places) const {
    const WidgetSize shape = gridShape();
    const int64_t width = std::max<int64_t>(area.width - gapsBetween(shape.width), 0) / shape.width;
    const int64_t height = std::max<int64_t>(area.height - gapsBetween(shape.height), 0) / shape.height;
    for (int64_t slot = 0; slot < std::min(std::ssize(placed_), shape.width * shape.height); ++slot) {
      places[placed_[slot]] = {area.x + slot % shape.width * (width + layout_.spacing()),
                               area.y + slot / shape.width * (height + layout_.spacing()), width, height};
    }
  }

  void placeInLine(const CellRect& area, std::vector<std::optional<CellRect>>& places) const {
    int64_t spare = (vertical_ ? area.height : area.width) - gapsBetween(std::ssize(placed_));
    for (const int i : placed_) spare -= fixedLength(widget_.children(i));
    const int64_t room = vertical_ ? area.width : area.height;
    int64_t next = 0;
    for (const int i : placed_) {
      const v1::Widget& child = widget_.children(i);
      const double share =
          static_cast<double>(std::max<int64_t>(spare, 0)) * weightOf(child) / std::max(totalWeight_, 1.0);
      int64_t length =
          bounded(fixedLength(child) > 0 ? fixedLength(child) : static_cast<int64_t>(share), child);
      int64_t breadth = room;
      if (layout_.alignment() != Layout::STRETCH) {
        const WidgetSize own = sizeOf(i, std::max<int64_t>(vertical_ ? room : length, 1));
        breadth = std::min(vertical_ ? own.width : own.height, room);
        if (vertical_) length = bounded(own.height, child);
      }
      const int64_t offset = layout_.alignment() == Layout::END      ? room - breadth
                             : layout_.alignment() == Layout::CENTER ? (room - breadth) / 2
                                                                     : 0;
      places[i] = vertical_ ? CellRect{area.x + offset, area.y + next, breadth, length}
                            : CellRect{area.x + next, area.y + offset, length, breadth};
      next += length + layout_.spacing();
    }
  }

  const v1::Widget& widget_;
  const Layout& layout_;
  CellContext& context_;
  bool vertical_;
  std::array<int64_t, 4> padding_{};  // clockwise from the top
  std::vector<int> placed_;
  double totalWeight_ = 0;  // of those without a fixed length
};

}  // namespace

WidgetSize measureChildren(const WidgetMeasure& measure) {
  return ChildLayout(measure.widget, measure.context).preferred(measure.room);
}

void drawChildren(const WidgetJob& job, const CellPen& inner) {
  const std::vector<std::optional<CellRect>> places =
      ChildLayout(job.widget, inner.context()).place(inner.all());
  for (const bool modals : {false, true}) {
    for (int i = 0; i < job.widget.children_size(); ++i) {
      const v1::Widget& child = job.widget.children(i);
      if ((child.kind() == v1::Widget::MODAL) != modals) continue;
      const CellPen pen = modals ? inner : places[i] ? inner.within(*places[i]) : inner.blinded();
      underEntry("children", i, [&] { drawWidget(child, pen, job); });
    }
  }
}

}  // namespace karat
