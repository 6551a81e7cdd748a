// The styles that a page gives its widgets.
#pragma once

#include "kernel/scene/cells/styles.h"

namespace karat {

// One widget's styles in its present state.
struct WidgetLook {
  Cell body;
  Cell muted;     // borders, tracks and placeholders
  Cell accent;    // marks, thumbs and titles
  Cell selected;  // rows and cursors
  bool disabled = false;
};

class WidgetTheme {
 public:
  WidgetTheme(const v1::Page& page, const CellContext& context);

  // What lies around the root.
  WidgetLook ground() const { return {{.fg = colours_.text, .bg = colours_.ground}}; }
  WidgetLook lookOf(const v1::Widget& widget, const WidgetLook& around) const;

 private:
  struct Colours {
    CellColour ground;
    CellColour text;
    CellColour muted;
    CellColour control;
    CellColour hovered;
    CellColour accent;
    CellColour onAccent;
  };

  static Colours coloursOf(v1::Page::Theme theme);
  Cell ownStyle(const v1::Widget& widget, Cell around, bool disabled) const;

  const CellContext& context_;
  Colours colours_;
  std::array<const v1::Page::Styles*, v1::Widget::Kind_ARRAYSIZE> styles_{};
};

}  // namespace karat
