#include "kernel/scene/cells/widgets/theme.h"

namespace karat {
namespace {

using Widget = v1::Widget;

const v1::CellStyle& styleOfState(const v1::Page::Styles& styles, const Widget& widget, bool disabled) {
  if (disabled) return styles.disabled();
  if (widget.pressed()) return styles.pressed();
  if (widget.focused()) return styles.focused();
  return widget.hovered() ? styles.hovered() : v1::CellStyle::default_instance();
}

Cell toastStyle(Widget::Variant variant) {
  const uint32_t ground = variant == Widget::SUCCESS   ? 2
                          : variant == Widget::WARNING ? 3
                          : variant == Widget::ERROR   ? 1
                                                       : 4;
  return {.fg = CellColour::indexed(variant == Widget::WARNING ? 0 : 15), .bg = CellColour::indexed(ground)};
}

// These show their state in their borders and marks, and leave their content as it is.
bool holdsContent(Widget::Kind kind) {
  return kind == Widget::PANEL || kind == Widget::MODAL || kind == Widget::TABS || kind == Widget::LIST ||
         kind == Widget::TREE || kind == Widget::TABLE || kind == Widget::TEXT_BOX;
}

}  // namespace

WidgetTheme::Colours WidgetTheme::coloursOf(v1::Page::Theme theme) {
  const auto index = CellColour::indexed;
  if (theme == v1::Page::TERMINAL) return {{}, {}, index(8), index(8), index(4), index(6), index(0)};
  if (theme == v1::Page::LIGHT)
    return {index(255), index(235), index(244), index(252), index(250), index(26), index(231)};
  return {index(234), index(252), index(243), index(238), index(241), index(75), index(16)};
}

WidgetTheme::WidgetTheme(const v1::Page& page, const CellContext& context)
    : context_(context), colours_(coloursOf(page.theme())) {
  for (int i = 0; i < page.styles_size(); ++i) {
    underEntry("styles", i, [&] {
      const v1::Page::Styles& styles = page.styles(i);
      if (!Widget::Kind_IsValid(styles.kind())) fail(ErrorCode::BadInput, "kind: is not a kind of widget");
      if (std::exchange(styles_[styles.kind()], &styles))
        fail(ErrorCode::BadInput, "kind: {} has styles already", Widget::Kind_Name(styles.kind()));
      context.styled({}, styles.normal(), "normal");
      context.styled({}, styles.hovered(), "hovered");
      context.styled({}, styles.focused(), "focused");
      context.styled({}, styles.pressed(), "pressed");
      context.styled({}, styles.disabled(), "disabled");
    });
  }
}

Cell WidgetTheme::ownStyle(const Widget& widget, Cell around, bool disabled) const {
  const Widget::Kind kind = widget.kind();
  if (kind == Widget::TOAST) return toastStyle(widget.variant());
  Cell cell{.fg = around.fg, .bg = around.bg};
  const bool filled = (kind == Widget::BUTTON && widget.variant() == Widget::NORMAL) ||
                      kind == Widget::DROPDOWN || (kind == Widget::TEXT_BOX && !widget.has_border());
  if (filled)
    cell = {.fg = colours_.text.isReset() ? CellColour::indexed(15) : colours_.text, .bg = colours_.control};
  if (disabled) return {.fg = colours_.muted, .bg = cell.bg == colours_.muted ? around.bg : cell.bg};
  if (holdsContent(kind)) return cell;
  if (widget.pressed()) return {.fg = colours_.onAccent, .bg = colours_.accent};
  if (widget.focused()) return {.fg = colours_.accent, .bg = cell.bg, .modifiers = kBold};
  return widget.hovered() ? Cell{.fg = cell.fg, .bg = colours_.hovered} : cell;
}

WidgetLook WidgetTheme::lookOf(const Widget& widget, const WidgetLook& around) const {
  const bool disabled = around.disabled || widget.disabled();
  Cell body = ownStyle(widget, around.body, disabled);
  if (const v1::Page::Styles* styles = styles_[widget.kind()])
    body = context_.styled(context_.styled(body, styles->normal()), styleOfState(*styles, widget, disabled));
  body = context_.styled(body, widget.style());

  // Nothing may vanish into the ground.
  const auto inked = [&](CellColour ink) {
    return Cell{.fg = ink == body.bg ? body.fg : ink, .bg = body.bg};
  };
  if (disabled) return {body, body, body, {.fg = colours_.onAccent, .bg = colours_.muted}, true};
  const bool active = widget.focused() || widget.pressed();
  const CellColour edge = !holdsContent(widget.kind()) ? colours_.muted
                          : active                     ? colours_.accent
                          : widget.hovered()           ? body.fg
                                                       : colours_.muted;
  return {body, inked(edge), inked(colours_.accent), {.fg = colours_.onAccent, .bg = colours_.accent}};
}

}  // namespace karat
