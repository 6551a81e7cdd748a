#include "kernel/import/svg/structure.h"

#include "kernel/import/svg/effects.h"
#include "kernel/import/svg/images.h"
#include "kernel/import/svg/shapes.h"
#include "kernel/import/svg/text.h"

namespace karat::svg {
namespace {

// What a browser gives a drawing that says nothing of its size.
constexpr Point kDefaultSize{300, 150};
constexpr double kLargestScale = 1e30;

// The <use> that draws an element, whose size overrides that of a viewport.
Drawing drawElement(const Element& element, const Context& parent, const Element* use = nullptr);

bool isDrawn(const Element& element, const Context& parent, const Element* use) {
  const Tag tag = element.tag;
  if (parent.clipping) return isShape(tag) || tag == Tag::Text || (tag == Tag::Use && !use);
  if (tag == Tag::Symbol) return use != nullptr;
  if (tag == Tag::Unsupported) return element.name() == "flowRoot" || element.name() == "textArea";
  return tag >= Tag::Svg && tag <= Tag::Text;
}

bool holdsAnything(pugi::xml_node node, bool textOnly) {
  return !node.find_node([&](pugi::xml_node inner) {
                return inner.type() == pugi::node_element ? !textOnly : !trimmed(inner.value()).empty();
              })
              .empty();
}

Drawing drawSwitch(const Element& element, const Context& context) {
  const Element* chosen = nullptr;
  for (const Element* child = element.firstChild; child; child = child->next) {
    context.translation.spend(element, child->weight);
    if (!isDrawn(*child, context, nullptr) || !isWanted(*child)) continue;
    chosen = child;
    // What follows foreign content is there for programs that cannot show it.
    if (child->tag != Tag::ForeignObject) break;
  }
  return chosen ? drawElement(*chosen, context) : Drawing{};
}

Drawing drawUse(const Element& use, const Context& context) {
  context.translation.checkExpansion(use);
  const Element* const target = context.translation.resolve(use, use.href);
  if (!target) return {};
  const PaintOwner owner{context, nullptr};
  Context inner = context;
  inner.paintOwner = &owner;
  return drawElement(*target, inner, &use);
}

// Of a nested <svg>, or of a <symbol>.
Drawing drawViewport(const Element& element, const Context& context, const Element* use) {
  const auto side = [&](const char* attribute, Axis axis) {
    const std::optional<double> overriding = use ? context.size(*use, attribute, axis) : std::nullopt;
    return overriding.value_or(
        context.size(element, attribute, axis).value_or(context.pixels(Length::percent(100), axis)));
  };
  const Box viewport =
      boxAt(context.point(element, "x", "y"), {side("width", Axis::X), side("height", Axis::Y)});
  Drawing drawing = drawInViewport(element, context, viewport);
  if (!context.style->overflows) drawing.clip(viewport);
  return drawing;
}

Drawing drawContent(const Element& element, const Context& context, const Element* use) {
  switch (element.tag) {
    case Tag::Svg:
    case Tag::Symbol:
      return drawViewport(element, context, use);
    case Tag::Group:
    case Tag::Link:
      return drawChildren(element, context);
    case Tag::Switch:
      return drawSwitch(element, context);
    case Tag::Use:
      return drawUse(element, context);
    case Tag::Image:
      return drawImage(element, context);
    case Tag::Text:
      return drawText(element, context);
    case Tag::ForeignObject:
    case Tag::Unsupported:
      context.translation.spend(element, 10);
      if (holdsAnything(element.node, element.tag == Tag::Unsupported))
        context.translation.unsupported(element, fmt::format("<{}>", element.name()));
      return {};
    default:
      return drawShape(element, context);
  }
}

void reportUnsupported(const Element& element, const Style& style, Translation& translation) {
  if (style.unsupported) translation.unsupported(element, *style.unsupported);
  for (const Element* child = element.firstChild; child; child = child->next) {
    if (child->tag == Tag::Animation)
      translation.unsupported(*child, fmt::format("the animation <{}>", child->name()));
    if (child->tag == Tag::Other) translation.spend(element, 1);
  }
}

// Whether anything can show through it.
bool checkSpace(const Element& element, const Context& context) {
  const Affine& space = context.hostFromUser;
  if (!(lengthOf(space.xAxis) + lengthOf(space.yAxis) + lengthOf(space.origin) <= kLargestScale)) {
    context.translation.document.refuse(
        ErrorCode::OverLimit, element,
        fmt::format("its transforms scale or move it by more than {}", kLargestScale));
  }
  return space.inverse().has_value();
}

Drawing drawElement(const Element& element, const Context& parent, const Element* use) {
  Translation& translation = parent.translation;
  const Visit visit(translation, element, Visit::kChild);
  if (!isDrawn(element, parent, use) || !isWanted(element)) return {};
  const Style style = translation.styleWithin(element, *parent.style);
  if (!style.displayed && element.tag != Tag::Symbol) return {};
  reportUnsupported(element, style, translation);

  const Context outer = parent.within(style);
  const Affine shift =
      element.tag == Tag::Use ? Affine::translation(outer.point(element, "x", "y")) : Affine{};
  const Affine transform = transformOf(outer) * shift;
  const Context context = parent.within(style, transform);
  if (!checkSpace(element, context)) return {};

  Drawing drawing = drawContent(element, context, use);
  applyEffects(element, context, drawing);
  translation.checkNesting(element, drawing);
  drawing.transform(style.transformsAboutBox ? transformOf(outer, drawing.box) * shift : transform);
  return drawing;
}

// A percentage would be of a page, which a picture does not have.
std::optional<double> rootSide(const Element& root, const Context& context, const char* attribute) {
  const std::optional<Length> length = context.given(root, attribute);
  if (!length || length->value < 0 ||
      (length->unit != Length::Unit::Pixels && length->unit != Length::Unit::Em &&
       length->unit != Length::Unit::Rem)) {
    return std::nullopt;
  }
  return context.pixels(*length, Axis::X);
}

Point sizeByViewBox(Point view, std::optional<double> width, std::optional<double> height) {
  if (width || height) return completedSize(view, width, height);
  // Such units are not meant as pixels.
  constexpr double kSmallestInPixels = 8;
  const double longer = std::max(view.x, view.y);
  return longer < kSmallestInPixels ? view * (kDefaultSize.x / longer) : view;
}

}  // namespace

Picture drawDocument(std::string bytes, Import& import) {
  Translation translation(std::move(bytes), import);
  const Element& root = translation.document.root();
  Style style = translation.styleWithin(root, translation.rootParent);
  Context context{translation, &style};
  const std::optional<double> width = rootSide(root, context, "width");
  const std::optional<double> height = rootSide(root, context, "height");
  const std::optional<Box> viewBox = parseViewBox(root["viewBox"]);
  const bool viewed = viewBox && hasArea(*viewBox);
  Picture picture{.size = viewed ? sizeByViewBox(sizeOf(*viewBox), width, height)
                                 : Point{width.value_or(kDefaultSize.x), height.value_or(kDefaultSize.y)}};
  if (!style.displayed) return picture;
  context.viewport = style.rootSize = translation.rootParent.rootSize = picture.size;
  reportUnsupported(root, style, translation);

  // As on a page, the root is transformed and filtered outside its view box.
  const Affine transform = transformOf(context);
  context.hostFromUser = transform;
  if (checkSpace(root, context)) picture.drawing = drawInViewport(root, context, boxAt({}, picture.size));
  applyEffects(root, context, picture.drawing);
  picture.drawing.transform(transform);
  picture.background = style.rgbaOf(style.background);
  if ((picture.background & 0xff) != 0 || import.embedding > 0) picture.drawing.isolate();
  translation.checkNesting(root, picture.drawing);

  const Point reach = united(picture.drawing.box, picture.drawing.ink).high;
  if (!viewed && !width && reach.x > 0) picture.size.x = reach.x;
  if (!viewed && !height && reach.y > 0) picture.size.y = reach.y;
  return picture;
}

Drawing drawChildren(const Element& parent, const Context& context) {
  Drawing drawing;
  for (const Element* child = parent.firstChild; child; child = child->next)
    drawing.append(drawElement(*child, context));
  return drawing;
}

Drawing drawInViewport(const Element& parent, const Context& context, const Box& viewport) {
  const std::optional<Box> viewBox = parseViewBox(parent["viewBox"]);
  if (!hasArea(viewport) || (viewBox && !hasArea(*viewBox))) return {};
  const Affine placing = viewBox ? fitting(*viewBox, viewport, parent["preserveAspectRatio"])
                                 : Affine::translation(viewport.low);
  Context inner = context.within(*context.style, placing);
  inner.viewport = sizeOf(viewBox.value_or(viewport));
  Drawing drawing = drawChildren(parent, inner);
  drawing.transform(placing);
  return drawing;
}

Affine transformOf(const Context& context, const Box& objectBox) {
  const Style& style = *context.style;
  const Box reference =
      style.transformsAboutBox && !isEmpty(objectBox) ? objectBox : boxAt({}, context.viewport);
  const auto& [across, down] = style.transformOrigin;
  const Point origin = reference.low + Point{style.pixels(across, sizeOf(reference).x),
                                             style.pixels(down, sizeOf(reference).y)};
  return Affine::translation(origin) * style.transform * Affine::translation(origin * -1);
}

bool isWanted(const Element& element) {
  if (element.has("requiredExtensions")) return false;
  if (!element.has("systemLanguage")) return true;
  // The same on every machine, whatever its locale.
  for (std::string_view languages = element["systemLanguage"]; !languages.empty();) {
    std::string_view language = takeUntil(languages, ",");
    if (isKeyword(takeUntil(language, "-"), "en")) return true;
  }
  return false;
}

}  // namespace karat::svg
