#include "kernel/import/svg/filters.h"

#include <algorithm>

#include "kernel/import/svg/filter_result.h"

namespace karat::svg {
namespace {

constexpr ColourMatrix kSameColours{1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0};

// The primitives of one <filter>. Only those that the last one needs are looked at.
class FilterGraph {
 public:
  FilterGraph(const Element& filter, const Context& user, const Drawing& source, const Box& region)
      : user_(user),
        translation_(user.translation),
        source_(source),
        region_(region),
        units_(user, source.box, filter["primitiveUnits"], false) {
    for (const Element* child = filter.firstChild; child; child = child->next) {
      translation_.spend(filter, 1);
      if (child->name().starts_with("fe")) primitives_.push_back(child);
    }
  }

  // Nothing if it has something that Karat lacks.
  std::optional<Drawing> run() && {
    if (primitives_.empty() || (units_.box && !hasArea(*units_.box))) return Drawing{};
    Drawing drawing = evaluate(primitives_.size() - 1).painted();
    drawing.isolate();
    return complete_ ? std::optional(std::move(drawing)) : std::nullopt;
  }

 private:
  FilterResult lacking(const Element& primitive, std::string_view detail) {
    translation_.unsupported(primitive, fmt::format("the filter primitive <{}>{}", primitive.name(), detail));
    complete_ = false;
    return {};
  }

  FilterResult input(size_t reader, std::string_view name) {
    const Element& primitive = *primitives_[reader];
    if (name == "BackgroundImage" || name == "BackgroundAlpha" || name == "FillPaint" ||
        name == "StrokePaint")
      return lacking(primitive, fmt::format(" with the input {}", name));
    const bool fromSource = name == "SourceGraphic" || name == "SourceAlpha";
    if (!fromSource && reader > 0) {
      // A name that no earlier result has counts as none, which means the one before.
      for (size_t i = reader; !name.empty() && i-- > 0;) {
        translation_.spend(primitive, (reader - i) / 16 > 0 ? 1 : 0);
        if ((*primitives_[i])["result"] == name) return evaluate(i);
      }
      return evaluate(reader - 1);
    }
    FilterResult result{translation_.copyOf(primitive, source_),
                        name == "SourceAlpha" ? std::optional(0xffU) : std::nullopt, 1, region_};
    result.drawing.clip(region_);
    result.drawing.isolate();
    return result;
  }

  FilterResult evaluate(size_t index) {
    const Element& primitive = *primitives_[index];
    const Visit visit(translation_, primitive, Visit::kChild);
    FilterResult result = applyPrimitive(index, primitive);
    const auto side = [&](const char* attribute, Axis axis) -> std::optional<double> {
      const std::optional<Length> length = user_.given(primitive, attribute);
      return length ? std::optional(units_.resolve(*length, axis)) : std::nullopt;
    };
    const Affine placing = units_.userFromUnits();
    Point corner = result.region.low;
    Point size = sizeOf(result.region);
    if (const auto x = side("x", Axis::X)) corner.x = placing({*x, 0}).x;
    if (const auto y = side("y", Axis::Y)) corner.y = placing({0, *y}).y;
    if (const auto width = side("width", Axis::X)) size.x = *width * placing.xAxis.x;
    if (const auto height = side("height", Axis::Y)) size.y = *height * placing.yAxis.y;
    result.region = isEmpty(result.region) ? Box{} : intersected(boxAt(corner, size), region_);
    result.drawing.clip(result.region);
    return result;
  }

  FilterResult applyPrimitive(size_t index, const Element& primitive) {
    const std::string_view name = primitive.name();
    const Style& style = translation_.styleOf(primitive);
    const uint32_t flood = faded(style.rgbaOf(style.floodColour), style.floodOpacity);
    if (name == "feFlood") return {Drawing::rectangle(region_, flood), std::nullopt, 1, region_};
    if (name == "feMerge") return merge(index, primitive);
    if (name == "feBlend" || name == "feComposite") return combine(index, primitive, style);

    const bool known = name == "feGaussianBlur" || name == "feDropShadow" || name == "feOffset" ||
                       name == "feMorphology" || name == "feColorMatrix" || name == "feComponentTransfer";
    if (!known) return lacking(primitive, "");
    FilterResult result = input(index, primitive["in"]);
    if (!complete_) return {};
    if (name == "feGaussianBlur") {
      if (isOneOf(primitive["edgeMode"], {"duplicate", "wrap"}))
        return lacking(primitive, " with an edgeMode");
      result.blur(sizes(primitive, "stdDeviation", 0), style.linearFilters);
    } else if (name == "feDropShadow") {
      const auto region = result.region;
      result = {std::move(result).painted(), std::nullopt, 1, region};
      result.drawing.shadow(offset(primitive, 2), sizes(primitive, "stdDeviation", 2), flood);
    } else if (name == "feOffset") {
      result.drawing.transform(Affine::translation(offset(primitive, 0)));
    } else if (name == "feMorphology") {
      const Point radius = sizes(primitive, "radius", 0);
      if (radius.x > 0 && radius.y > 0 && !result.spread(radius, primitive["operator"] != "dilate"))
        return lacking(primitive, ", on more than an opaque shape's alpha,");
    } else if (const std::optional<ColourMatrix> matrix = matrixOf(primitive);
               !matrix || !result.recolour(*matrix, style.linearFilters)) {
      return lacking(primitive, ", other than to tint or fade,");
    }
    return result;
  }

  Point offset(const Element& primitive, double fallback) const {
    return units_.userFromUnits().vector(
        {parseNumber(primitive["dx"]).value_or(fallback), parseNumber(primitive["dy"]).value_or(fallback)});
  }

  // One number, or one for each axis. A negative one turns the primitive off.
  Point sizes(const Element& primitive, const char* attribute, double fallback) const {
    std::vector<double> numbers;
    if (!parseNumbers(primitive[attribute], numbers) || numbers.empty() || numbers.size() > 2)
      numbers = {fallback};
    if (std::min(numbers.front(), numbers.back()) < 0) return {};
    return units_.userFromUnits().vector({numbers.front(), numbers.back()});
  }

  std::optional<ColourMatrix> matrixOf(const Element& primitive) {
    ColourMatrix matrix = kSameColours;
    if (primitive.name() == "feColorMatrix") {
      const std::string_view type = primitive["type"];
      std::vector<double> values;
      const bool valid = parseNumbers(primitive["values"], values);
      if (type == "luminanceToAlpha") return std::nullopt;
      if (type == "saturate" || type == "hueRotate")
        return values.size() != 1 || values[0] == (type == "saturate" ? 1 : 0) ? std::optional(matrix)
                                                                               : std::nullopt;
      if (valid && values.size() == matrix.size()) std::ranges::copy(values, matrix.begin());
      return matrix;
    }
    for (const Element* function = primitive.firstChild; function; function = function->next) {
      translation_.spend(primitive, function->weight);
      const size_t channel =
          function->name().starts_with("feFunc") ? std::string_view("RGBA").find(function->name().back()) : 4;
      const std::string_view type = (*function)["type"];
      if (channel >= 4) continue;
      if (type == "table" || type == "discrete" || type == "gamma") return std::nullopt;
      matrix[6 * channel] = type == "linear" ? parseNumber((*function)["slope"]).value_or(1) : 1;
      matrix[5 * channel + 4] = type == "linear" ? parseNumber((*function)["intercept"]).value_or(0) : 0;
    }
    return matrix;
  }

  FilterResult merge(size_t index, const Element& primitive) {
    FilterResult merged;
    for (const Element* node = primitive.firstChild; node; node = node->next) {
      translation_.spend(primitive, node->weight);
      if (node->name() == "feMergeNode") stack(merged, input(index, (*node)["in"]), v1::Group::NORMAL);
    }
    return merged;
  }

  static void stack(FilterResult& under, FilterResult&& over, v1::Group::Blend mode) {
    const Box region = united(under.region, over.region);
    Drawing drawing = std::move(under).painted();
    Drawing top = std::move(over).painted();
    if (!drawing.empty()) top.blend(mode);
    drawing.append(std::move(top));
    drawing.isolate();
    under = {std::move(drawing), std::nullopt, 1, region};
  }

  FilterResult combine(size_t index, const Element& primitive, const Style& style) {
    const auto first = [&] { return input(index, primitive["in"]); };
    const auto second = [&] { return input(index, primitive["in2"]); };
    const auto masked = [](FilterResult kept, FilterResult mask, bool outside) {
      kept.region = united(kept.region, mask.region);
      kept.maskBy(std::move(mask), outside);
      return kept;
    };
    const std::string_view operation = primitive.name() == "feComposite" ? primitive["operator"] : "";
    if (operation == "in" || operation == "out") return masked(first(), second(), operation == "out");
    if (operation == "atop" || operation == "xor") {
      FilterResult result = masked(second(), first(), true);
      stack(result, masked(first(), second(), operation == "xor"), v1::Group::ADD);
      return result;
    }
    if (operation == "arithmetic") {
      const auto k = [&](const char* name) { return parseNumber(primitive[name]).value_or(0); };
      FilterResult shape = second();
      FilterResult cut = first();
      // An inner shadow: a black silhouette, less a blurred copy of it.
      if (k("k1") == 0 && k("k2") == -1 && k("k3") == 1 && k("k4") == 0 && shape.isSilhouette() &&
          shape.tint == 0xffU && cut.tint)
        return masked(std::move(shape), std::move(cut), true);
      return complete_ ? lacking(primitive, " with arithmetic") : FilterResult{};
    }
    const int mode = operation == "lighter"          ? v1::Group::ADD
                     : primitive.name() == "feBlend" ? parseBlend(primitive["mode"]).value_or(0)
                                                     : 0;
    if (mode != 0 && style.linearFilters) return lacking(primitive, " with a blend mode in linear light");
    FilterResult result = second();
    stack(result, first(), static_cast<v1::Group::Blend>(mode));
    return result;
  }

  const Context& user_;
  Translation& translation_;
  const Drawing& source_;
  Box region_;
  Units units_;
  std::vector<const Element*> primitives_;
  bool complete_ = true;
};

void applyFilterElement(const Element& filter, const Context& user, Drawing& drawing) {
  const Visit visit(user.translation, filter, Visit::kReferenced);
  if (!filter.href.empty())
    return user.translation.unsupported(filter, "a <filter> that has another as its template");
  const Box region = Units(user, drawing.box, filter["filterUnits"], true).region(filter, kGenerousRegion);
  if (!hasArea(region)) return drawing.clear();
  std::optional<Drawing> filtered = FilterGraph(filter, user, drawing, region).run();
  if (!filtered) return;
  filtered->box = drawing.box;
  drawing = std::move(*filtered);
}

struct FilterFunction {
  enum class Kind { Element, Blur, Shadow, Opacity, Unsupported };
  Kind kind = Kind::Unsupported;
  const Element* filter = nullptr;
  std::vector<double> numbers;
  Colour colour{.current = true};
  std::string_view name;
};

// Nothing if it is invalid.
std::optional<FilterFunction> readFilterFunction(const Function& function, const Element& element,
                                                 const Context& context) {
  using Kind = FilterFunction::Kind;
  FilterFunction read{.name = function.name};
  if (isKeyword(function.name, "url")) {
    read.kind = Kind::Element;
    read.filter = context.translation.resolve(element, unquoted(function.arguments), Tag::Filter);
    return read.filter ? std::optional(read) : std::nullopt;
  }
  if (isKeyword(function.name, "opacity")) {
    const std::optional<double> share = function.arguments.empty() ? 1 : parseShare(function.arguments);
    return share ? std::optional(FilterFunction{.kind = Kind::Opacity, .numbers = {*share}}) : std::nullopt;
  }
  if (!isOneOf(function.name, {"blur", "drop-shadow"}) || usesUnsupportedFunction(function.arguments))
    return read;

  read.kind = isKeyword(function.name, "blur") ? Kind::Blur : Kind::Shadow;
  for (std::string_view rest = function.arguments; !rest.empty();) {
    const std::string_view word = takeWord(rest);
    const std::optional<Length> length = parseLength(word);
    const std::optional<Colour> colour = read.kind == Kind::Shadow ? parseColour(word) : std::nullopt;
    if (!colour && (!length || length->unit == Length::Unit::Percent)) return std::nullopt;
    if (length) read.numbers.push_back(context.pixels(*length, Axis::Diagonal));
    read.colour = colour.value_or(read.colour);
  }
  // The standard deviation comes last, and may be left out.
  const size_t count = read.kind == Kind::Blur ? 1 : 3;
  if (read.numbers.size() + 1 == count) read.numbers.push_back(0);
  return read.numbers.size() == count && read.numbers.back() >= 0 ? std::optional(read) : std::nullopt;
}

}  // namespace

void applyFilters(const Element& element, const Context& context, Drawing& drawing) {
  using Kind = FilterFunction::Kind;
  // One fault voids the whole list.
  std::vector<FilterFunction> functions;
  for (Scanner scanner(context.style->filter); !scanner.done();) {
    const std::optional<Function> function = scanner.function();
    std::optional<FilterFunction> read =
        function ? readFilterFunction(*function, element, context) : std::nullopt;
    if (!read) return;
    if (functions.size() == kMostDepth) {
      context.translation.document.refuse(
          ErrorCode::OverLimit, element, fmt::format("it has more than the limit of {} filters", kMostDepth));
    }
    context.translation.spend(element, 1);
    functions.push_back(std::move(*read));
  }
  for (const FilterFunction& function : functions) {
    const std::vector<double>& v = function.numbers;
    if (function.kind == Kind::Element) applyFilterElement(*function.filter, context, drawing);
    if (function.kind == Kind::Blur) drawing.blur({v[0], v[0]}, false);
    if (function.kind == Kind::Shadow)
      drawing.shadow({v[0], v[1]}, {v[2], v[2]}, context.style->rgbaOf(function.colour));
    if (function.kind == Kind::Opacity) drawing.fade(v[0]);
    if (function.kind == Kind::Unsupported)
      context.translation.unsupported(element, fmt::format("the filter {}()", function.name));
    context.translation.checkNesting(element, drawing);
  }
}

}  // namespace karat::svg
