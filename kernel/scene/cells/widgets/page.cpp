#include "kernel/scene/cells/widgets/page.h"

#include "kernel/scene/cells/widgets/widget.h"

namespace karat {
namespace {

struct WidgetKind {
  WidgetSize (*measure)(const WidgetMeasure&);
  void (*draw)(const WidgetJob&);
  std::string_view fields;  // besides those that all kinds have, each between spaces
  uint32_t variants = 0;    // a bit for each besides NORMAL
};

template <typename... Variants>
constexpr uint32_t variantBits(Variants... variants) {
  return ((1U << variants) | ...);
}

// In the order of Widget.Kind.
constexpr std::array<WidgetKind, v1::Widget::Kind_ARRAYSIZE> kWidgetKinds{{
    {measurePanel, drawPanel, " text children layout border rowDividers columnDividers canvas "},
    {measureLabel, drawLabel, " text align wrap animation "},
    {measureButton, drawButton, " text ", variantBits(v1::Widget::FLAT, v1::Widget::OUTLINED)},
    {measureTextBox, drawTextBox, " text border placeholder cursor maxChars passwordChar scroll "},
    {measureSwitch, drawSwitch, " text checked "},
    {measureRadioGroup, drawRadioGroup, " items selected spacing "},
    {measureSwitch, drawSwitch, " text checked "},
    {measureDropdown, drawDropdown, " items selected placeholder expanded "},
    {measureBar, drawSlider, " value min max step "},
    {measureBar, drawProgressBar, " value min max step percentage "},
    {measureBar, drawScrollBar, " value min max step pageSize ", variantBits(v1::Widget::HORIZONTAL)},
    {measureList, drawList, " items selected scroll scrollBar ",
     variantBits(v1::Widget::NO_SELECTION, v1::Widget::MULTIPLE_SELECTION)},
    {measureList, drawList, " nodes selected scroll scrollBar "},
    {measureTable, drawTable, " columns rows selected scroll scrollBar "},
    {measureTabs, drawTabs, " items selected children "},
    {measurePanel, drawModal, " text children layout border "},
    {measureToast, drawToast, " text start duration ",
     variantBits(v1::Widget::INFO, v1::Widget::SUCCESS, v1::Widget::WARNING, v1::Widget::ERROR)},
    {measureList, drawList, " nodes ", variantBits(v1::Widget::NUMBERED)},
    {measureTable, drawTable, " columns rows "},
}};

const WidgetKind& kindOfWidget(const v1::Widget& widget) {
  if (!v1::Widget::Kind_IsValid(widget.kind())) fail(ErrorCode::BadInput, "kind: is not a kind of widget");
  return kWidgetKinds[widget.kind()];
}

// A field that would be ignored is most often a `kind` that was left out.
void refuseForeignFields(const v1::Widget& widget, const WidgetKind& kind) {
  std::vector<const google::protobuf::FieldDescriptor*> given;
  v1::Widget::GetReflection()->ListFields(widget, &given);
  for (const google::protobuf::FieldDescriptor* field : given) {
    if (field->number() > v1::Widget::kVariantFieldNumber &&
        kind.fields.find(fmt::format(" {} ", field->json_name())) == std::string_view::npos)
      fail(ErrorCode::BadInput, "{}: is not for a {}", field->json_name(),
           v1::Widget::Kind_Name(widget.kind()));
  }
  if (!v1::Widget::Variant_IsValid(widget.variant()) || ((kind.variants | 1) >> widget.variant() & 1) == 0)
    fail(ErrorCode::BadInput, "variant: is not one of a {}", v1::Widget::Kind_Name(widget.kind()));
}

}  // namespace

WidgetSize measureWidget(const v1::Widget& widget, int64_t room, CellContext& context) {
  context.spend(16);
  const bool grows = widget.kind() == v1::Widget::MODAL;
  const WidgetSize content =
      kindOfWidget(widget).measure({widget, context, widget.width() > 0 && !grows ? widget.width() : room});
  const auto side = [&](int64_t given, int64_t needed) {
    return given > 0 && !(grows && needed > given) ? given : std::min<int64_t>(needed, UINT32_MAX);
  };
  return {side(widget.width(), content.width), side(widget.height(), content.height)};
}

void drawWidget(const v1::Widget& widget, const CellPen& pen, const WidgetJob& around) {
  const WidgetKind& kind = kindOfWidget(widget);
  refuseForeignFields(widget, kind);
  pen.context().spend(64);
  // What is hidden is still checked.
  kind.draw({widget, around.theme.lookOf(widget, around.look), widget.hidden() ? pen.blinded() : pen,
             around.theme, around.popups});
}

CellRect preferredSize(const v1::Page& page, int64_t columns, CellContext& context) {
  const WidgetSize size =
      under([] { return "root"; }, [&] { return measureWidget(page.root(), columns, context); });
  return {0, 0, size.width, size.height};
}

void drawPage(const v1::Page& page, const CellPen& pen) {
  if (!page.has_root()) fail(ErrorCode::BadInput, "root: is required");
  const WidgetTheme theme(page, pen.context());
  std::deque<std::function<void()>> popups;
  const WidgetJob whole{page.root(), theme.ground(), pen, theme, popups};
  if (!whole.look.body.bg.isReset()) whole.clear();
  under([] { return "root"; }, [&] { drawWidget(page.root(), pen, whole); });
  for (const std::function<void()>& popup : popups) popup();
}

}  // namespace karat
