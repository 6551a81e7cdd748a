#include "kernel/import/svg/paints.h"

#include <algorithm>

#include "kernel/base/portable_math.h"
#include "kernel/import/svg/structure.h"
#include "kernel/scene/fields.h"

namespace karat::svg {
namespace {

bool isGradient(Tag tag) { return tag == Tag::LinearGradient || tag == Tag::RadialGradient; }

// A gradient or a pattern, and those from which it takes what it does not give itself.
class Templates {
 public:
  Templates(const Element& first, Translation& translation) {
    for (const Element* next = &first;
         next && (isGradient(first.tag) ? isGradient(next->tag) : next->tag == first.tag);) {
      if (std::ranges::count(chain_, next) != 0) translation.refuseCycle(*next);
      if (chain_.size() == kMostDepth) translation.refuseDepth(first);
      translation.spend(first, next->weight - 1 + chain_.size() / 4);
      chain_.push_back(next);
      // Without a fragment it names a whole file, which is no template.
      next = contains(next->href, "#") ? translation.resolve(*next, next->href) : nullptr;
    }
  }

  const Element& holderOf(const char* attribute) const {
    const auto found =
        std::ranges::find_if(chain_, [&](const Element* element) { return element->has(attribute); });
    return found == chain_.end() ? *chain_[0] : **found;
  }
  std::string_view operator[](const char* attribute) const { return holderOf(attribute)[attribute]; }

  std::optional<double> length(const Units& units, const char* attribute, Axis axis) const {
    const std::optional<Length> given = units.context.given(holderOf(attribute), attribute);
    return given ? std::optional(units.resolve(*given, axis)) : std::nullopt;
  }

  // The first that has a child for which `counts` holds, or null.
  template <typename Counts>
  const Element* parentOf(Counts counts) const {
    for (const Element* element : chain_) {
      for (const Element* child = element->firstChild; child; child = child->next) {
        if (counts(*child)) return element;
      }
    }
    return nullptr;
  }

 private:
  std::vector<const Element*> chain_;
};

struct ColourStop {
  double offset;
  uint32_t rgba;
};

std::vector<ColourStop> readStops(const Templates& gradient, Translation& translation) {
  std::vector<ColourStop> stops;
  const Element* const parent = gradient.parentOf([&](const Element& child) {
    if (child.tag != Tag::Stop) translation.spend(child, 1);
    return child.tag == Tag::Stop;
  });
  for (const Element* stop = parent ? parent->firstChild : nullptr; stop; stop = stop->next) {
    translation.spend(*stop, stop->weight - (stop->position % 4 == 0 ? 0 : 1));
    if (stop->tag != Tag::Stop) continue;
    const Style& style = translation.styleOf(*stop);
    stops.push_back(
        {std::max(parseShare((*stop)["offset"]).value_or(0), stops.empty() ? 0 : stops.back().offset),
         faded(style.rgbaOf(style.stopColour), style.stopOpacity)});
  }
  return stops;
}

uint32_t mixedInLinearLight(uint32_t from, uint32_t to, double share) {
  const auto mix = [&](double a, double b) { return a + (b - a) * share; };
  auto rgba = static_cast<uint32_t>(std::round(mix(from & 0xff, to & 0xff)));
  for (const int shift : {8, 16, 24}) {
    const double light =
        mix(linearLight((from >> shift & 0xff) / 255.0), linearLight((to >> shift & 0xff) / 255.0));
    rgba |= static_cast<uint32_t>(std::round(255 * encodedLight(light))) << shift;
  }
  return rgba;
}

// A scene mixes encoded values, which stops that are close enough make up for. They crowd toward the ends,
// where a dark one bends the curve most.
std::vector<ColourStop> spreadInLinearLight(const std::vector<ColourStop>& stops) {
  constexpr int kSteps = 24;
  std::vector<ColourStop> spread{stops[0]};
  for (size_t i = 1; i < stops.size(); ++i) {
    const ColourStop& from = stops[i - 1];
    for (int step = 1; step < kSteps; ++step) {
      const double even = static_cast<double>(step) / kSteps;
      const double share = even * even * (3 - 2 * even);
      spread.push_back({from.offset + (stops[i].offset - from.offset) * share,
                        mixedInLinearLight(from.rgba, stops[i].rgba, share)});
    }
    spread.push_back(stops[i]);
  }
  return spread;
}

void writeStops(const std::vector<ColourStop>& stops, google::protobuf::RepeatedPtrField<v1::Stop>& out) {
  for (const auto& [offset, rgba] : stops) {
    v1::Stop& stop = *out.Add();
    stop.set_offset(offset);
    stop.set_color(colourText(rgba));
  }
}

void writeEnds(const Templates& gradient, const Units& units, v1::LinearGradient& linear) {
  linear.set_x0(gradient.length(units, "x1", Axis::X).value_or(0));
  linear.set_y0(gradient.length(units, "y1", Axis::Y).value_or(0));
  linear.set_x1(gradient.length(units, "x2", Axis::X).value_or(units.resolve(Length::percent(100), Axis::X)));
  linear.set_y1(gradient.length(units, "y2", Axis::Y).value_or(0));
}

void writeEnds(const Templates& gradient, const Units& units, v1::RadialGradient& radial) {
  const auto half = [&](Axis axis) { return units.resolve(Length::percent(50), axis); };
  radial.set_x1(gradient.length(units, "cx", Axis::X).value_or(half(Axis::X)));
  radial.set_y1(gradient.length(units, "cy", Axis::Y).value_or(half(Axis::Y)));
  const double radius = gradient.length(units, "r", Axis::Diagonal).value_or(-1);
  radial.set_r1(radius < 0 ? half(Axis::Diagonal) : radius);
  // Without a radius it is its last colour, wherever its focus is.
  if (radius == 0) return;
  radial.set_x0(gradient.length(units, "fx", Axis::X).value_or(radial.x1()));
  radial.set_y0(gradient.length(units, "fy", Axis::Y).value_or(radial.y1()));
  radial.set_r0(std::max(gradient.length(units, "fr", Axis::Diagonal).value_or(0), 0.0));
}

enum class Served { Paint, Nothing, Fallback };

Affine serverTransform(const Templates& server, const char* attribute, const Context& own) {
  Style style = *own.style;
  style.transform = parseTransform(server[attribute]).value_or(Affine{});
  return transformOf(own.within(style));
}

Served writeGradient(const Element& element, const Context& user, const Box& box, v1::Paint& paint) {
  const Templates gradient(element, user.translation);
  const Style& style = user.translation.styleOf(element);
  const Context own = user.within(style);
  const Units units(own, box, gradient["gradientUnits"], true);
  if (units.box && !hasArea(box)) return Served::Fallback;
  std::vector<ColourStop> stops = readStops(gradient, user.translation);
  if (stops.empty()) return Served::Nothing;
  if (stops.size() == 1) {
    paint.set_rgba(stops[0].rgba);
    return Served::Paint;
  }
  if (style.linearColours) {
    user.translation.spend(element, 16 * stops.size());
    stops = spreadInLinearLight(stops);
  }
  if (element.tag == Tag::LinearGradient) {
    writeEnds(gradient, units, *paint.mutable_linear());
    writeStops(stops, *paint.mutable_linear()->mutable_stops());
  } else {
    writeEnds(gradient, units, *paint.mutable_radial());
    writeStops(stops, *paint.mutable_radial()->mutable_stops());
  }
  const std::string_view spread = gradient["spreadMethod"];
  paint.set_extend(spread == "reflect"  ? v1::Paint::REFLECT
                   : spread == "repeat" ? v1::Paint::REPEAT
                                        : v1::Paint::PAD);
  writeTransform(units.userFromUnits() * serverTransform(gradient, "gradientTransform", own),
                 *paint.mutable_transform());
  return Served::Paint;
}

Served writePattern(const Element& element, const Context& user, const Box& box, v1::Paint& paint,
                    int& depth) {
  Translation& translation = user.translation;
  const Templates pattern(element, translation);
  const Context own = user.within(translation.styleOf(element));
  const Units units(own, box, pattern["patternUnits"], true);
  const std::optional<Box> viewBox = parseViewBox(pattern["viewBox"]);
  const Units contentUnits(own, box, viewBox ? "" : pattern["patternContentUnits"], false);
  if ((units.box || contentUnits.box) && !hasArea(box)) return Served::Fallback;

  const auto pair = [&](const char* x, const char* y) {
    return Point{pattern.length(units, x, Axis::X).value_or(0),
                 pattern.length(units, y, Axis::Y).value_or(0)};
  };
  const Box tile =
      boxAt(units.userFromUnits()(pair("x", "y")), units.userFromUnits().vector(pair("width", "height")));
  const Element* const parent = pattern.parentOf([](const Element&) { return true; });
  if (!hasArea(tile) || !parent || (viewBox && !hasArea(*viewBox))) return Served::Nothing;

  Affine placing =
      viewBox ? fitting(*viewBox, tile, pattern["preserveAspectRatio"]) : contentUnits.userFromUnits();
  if (!viewBox) placing.origin = tile.low;
  const Affine transform = serverTransform(pattern, "patternTransform", own);
  const Visit visit(translation, *parent, Visit::kReferenced);
  Drawing content = drawChildren(*parent, user.within(translation.styleOf(*parent), transform * placing));
  if (content.empty()) return Served::Nothing;
  content.transform(placing);
  depth = std::max(depth, content.depth() + 1);
  std::move(content).moveInto(*paint.mutable_pattern()->mutable_items());
  writeRect(tile, *paint.mutable_pattern()->mutable_tile());
  writeTransform(transform, *paint.mutable_transform());
  return Served::Paint;
}

bool writePaint(const Element& element, const PaintValue& value, const Context& context, const Box* box,
                v1::Paint& paint, int& depth) {
  using enum PaintValue::Kind;
  if (const Element* server = context.translation.resolve(element, value.url)) {
    Served served = Served::Fallback;
    if (server->tag == Tag::Unsupported) {
      context.translation.unsupported(*server, fmt::format("<{}>", server->name()));
    } else if (!box) {
      context.translation.unsupported(element, "a gradient or a pattern as the context paint of a <use>");
    } else if (isGradient(server->tag)) {
      served = writeGradient(*server, context, *box, paint);
    } else if (server->tag == Tag::Pattern) {
      served = writePattern(*server, context, *box, paint, depth);
    }
    if (served != Served::Fallback) return served == Served::Paint;
  }
  if (value.kind == Colour) paint.set_rgba(context.style->rgbaOf(value.colour));
  if (value.kind == Colour || value.kind == None || !context.paintOwner) return value.kind == Colour;

  const PaintOwner& owner = *context.paintOwner;
  const Style& ownerStyle = *owner.context.style;
  if (!writePaint(element, value.kind == ContextFill ? ownerStyle.fill : ownerStyle.stroke, owner.context,
                  owner.box, paint, depth))
    return false;
  transformPaint(context.hostFromUser.inverse().value_or(Affine{}) * owner.context.hostFromUser, paint);
  return true;
}

bool writeFadedPaint(const Element& element, const PaintValue& value, double opacity, const Context& context,
                     const Box& box, v1::Paint& paint, int& depth) {
  if (opacity == 0 || !writePaint(element, value, context, &box, paint, depth)) return false;
  if (opacity < 1) paint.set_opacity(opacity);
  return !paint.has_rgba() || (paint.rgba() & 0xff) != 0;
}

}  // namespace

bool writeFill(const Element& element, const Context& context, const Box& box, v1::Paint& paint, int& depth) {
  if (context.clipping) paint.set_rgba(0xffffffff);
  return context.clipping || writeFadedPaint(element, context.style->fill, context.style->fillOpacity,
                                             context, box, paint, depth);
}

bool writeStroke(const Element& element, const Context& context, const Box& box, const Affine& itemFromUser,
                 v1::Stroke& stroke, int& depth) {
  const Style& style = *context.style;
  if (context.clipping || (style.stroke.kind == PaintValue::Kind::None && style.stroke.url.empty()))
    return false;
  stroke.set_width(context.pixels(style.strokeWidth, Axis::Diagonal));
  if (stroke.width() == 0 || !writeFadedPaint(element, style.stroke, style.strokeOpacity, context, box,
                                              *stroke.mutable_paint(), depth))
    return false;
  transformPaint(itemFromUser, *stroke.mutable_paint());
  stroke.set_cap(static_cast<v1::Stroke::Cap>(style.cap));
  stroke.set_join(static_cast<v1::Stroke::Join::Kind>(style.join));
  stroke.set_miter_limit(style.miterLimit);
  if (!style.dashes) return true;
  context.translation.spend(element, style.dashes->size() * sizeof(double) / kBytesPerWeight);
  for (const Length dash : *style.dashes) stroke.add_dashes(context.pixels(dash, Axis::Diagonal));
  stroke.set_dash_offset(context.pixels(style.dashOffset, Axis::Diagonal));
  return true;
}

void transformPaint(const Affine& outer, v1::Paint& paint) {
  if (paint.has_rgba()) return;
  const Numbers& t = paint.transform();
  const Affine whole = t.empty() ? outer : outer * Affine{{t[0], t[1]}, {t[2], t[3]}, {t[4], t[5]}};
  paint.clear_transform();
  writeTransform(whole, *paint.mutable_transform());
}

double linearLight(double encoded) {
  return encoded <= 0.04045 ? encoded / 12.92 : portable::exp(2.4 * portable::log((encoded + 0.055) / 1.055));
}

double encodedLight(double linear) {
  return linear <= 0.0031308 ? linear * 12.92 : 1.055 * portable::exp(portable::log(linear) / 2.4) - 0.055;
}

}  // namespace karat::svg
