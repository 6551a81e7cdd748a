#include "oracle/matrix/axes.h"

#include <strings.h>

#include <algorithm>
#include <charconv>
#include <functional>
#include <set>

#include "kernel/base/error.h"
#include "kernel/scene/colour.h"

namespace karat {
namespace {

// What one value of one axis does to a case.
struct AxisValue {
  std::string namePart;
  std::function<void(PlannedCase&)> apply;
};

AxisValue themeValue(const v1::Theme& theme) {
  if (theme.name().find('/') != std::string::npos)
    fail(ErrorCode::BadInput, "a theme's name cannot hold a slash");
  for (const auto& [name, colour] : theme.palette()) {
    if (!parseCssColour(colour))
      fail(ErrorCode::BadInput, R"(palette["{}"]: "{}" is not a CSS colour)", name, colour);
  }
  return {theme.name(), [shared = std::make_shared<const v1::Theme>(theme)](PlannedCase& planned) {
            planned.theme = shared;
            planned.coordinates.set_theme(shared->name().empty() ? "default" : shared->name());
          }};
}

AxisValue sizeValue(const std::string& text) {
  if (strcasecmp(text.c_str(), "native") == 0) {
    return {"", [](PlannedCase& planned) { planned.coordinates.set_size("native"); }};
  }
  uint32_t width = 0;
  uint32_t height = 0;
  const char* const end = text.data() + text.size();
  const char* cross = std::from_chars(text.data(), end, width).ptr;
  if ((*cross != 'x' && *cross != 'X') || std::from_chars(cross + 1, end, height).ptr != end || width == 0 ||
      height == 0) {
    fail(ErrorCode::BadInput, R"(expected a size such as "256x256", or "native", not "{}")", text);
  }
  const std::string label = fmt::format("{}x{}", width, height);
  return {label, [=](PlannedCase& planned) {
            planned.view.set_fit_width(width);
            planned.view.set_fit_height(height);
            planned.coordinates.set_size(label);
          }};
}

AxisValue scaleValue(double scale) {
  if (scale <= 0) fail(ErrorCode::BadInput, "must be above 0");
  const std::string label = fmt::format("{}x", scale);
  return {scale == 1 ? "" : label, [=](PlannedCase& planned) {
            planned.view.set_scale(scale);
            planned.coordinates.set_scale(label);
          }};
}

AxisValue timeValue(double time) {
  const std::string label = fmt::format("{}s", time);
  return {time == 0 ? "" : label, [=](PlannedCase& planned) {
            planned.view.set_time(time);
            planned.coordinates.set_time(label);
          }};
}

template <typename Values, typename Parse>
std::vector<AxisValue> parseAxis(std::string_view axis, const Values& values, const Parse& parse) {
  std::vector<AxisValue> parsed;
  std::set<std::string> parts;
  for (const auto& value : values) {
    try {
      AxisValue next = parse(value);
      if (!parts.insert(next.namePart).second) fail(ErrorCode::BadInput, "repeats an earlier value");
      parsed.push_back(std::move(next));
    } catch (const Error& error) {
      throw error.within(fmt::format("{}[{}]", axis, parsed.size()));
    }
  }
  return parsed;
}

// In the order of the parts of a name.
std::vector<std::vector<AxisValue>> parseAxes(const v1::Axes& axes) {
  parseAxis("lane", axes.lane(), [](int lane) { return AxisValue{std::to_string(lane)}; });
  return {parseAxis("theme", axes.theme(), themeValue), parseAxis("size", axes.size(), sizeValue),
          parseAxis("scale", axes.scale(), scaleValue), parseAxis("time", axes.time(), timeValue)};
}

}  // namespace

void validateAxes(const v1::Axes& axes) { parseAxes(axes); }

v1::Axes overlaidAxes(const v1::Axes& shared, const v1::Axes& own) {
  v1::Axes axes = shared;
  std::vector<const google::protobuf::FieldDescriptor*> given;
  v1::Axes::GetReflection()->ListFields(own, &given);
  for (const auto* axis : given) v1::Axes::GetReflection()->ClearField(&axes, axis);
  axes.MergeFrom(own);
  return axes;
}

std::vector<PlannedCase> combineAxes(const v1::Axes& axes) {
  std::vector<PlannedCase> cases(1);
  for (const int lane : axes.lane()) cases.front().lanes.push_back(static_cast<v1::Axes::Lane>(lane));
  for (const std::vector<AxisValue>& axis : parseAxes(axes)) {
    if (axis.empty()) continue;
    if (cases.size() * axis.size() > kMostCases)
      fail(ErrorCode::OverLimit, "the axes make more than {} cases", kMostCases);
    std::vector<PlannedCase> multiplied;
    for (const PlannedCase& planned : cases) {
      for (const AxisValue& value : axis) {
        value.apply(multiplied.emplace_back(planned));
        if (!value.namePart.empty()) multiplied.back().name += "@" + value.namePart;
      }
    }
    cases = std::move(multiplied);
  }
  return cases;
}

}  // namespace karat
