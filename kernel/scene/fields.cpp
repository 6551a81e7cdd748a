#include "kernel/scene/fields.h"

#include <algorithm>
#include <bit>

#include "kernel/scene/colour.h"
#include "kernel/scene/motion/timeline.h"

namespace karat {
namespace {

constexpr uint64_t kSignBit = uint64_t{1} << 63;

// As integers, doubles of one sign keep their order and NaN comes last. Subtracting them vectorises on any
// processor, where comparing floats with a way out for NaN does not.
bool anyBitsAbove(const double* values, size_t begin, size_t end, uint64_t mask, double most) {
  uint64_t signs = 0;
  for (size_t i = begin; i < end; ++i) {
    const uint64_t bits = std::bit_cast<uint64_t>(values[i]) & mask;
    signs |= bits | (std::bit_cast<uint64_t>(most) - bits);
  }
  return (signs & kSignBit) != 0;
}

[[noreturn]] void refuseColour(std::string_view field, std::string_view text) {
  constexpr size_t kMostShown = 64;
  fail(ErrorCode::BadInput, R"({}: "{}{}" is not a colour; use a CSS colour such as "#38bdf8")", field,
       text.substr(0, kMostShown), text.size() > kMostShown ? "..." : "");
}

}  // namespace

void refuseNumber(std::string_view field, double value, double most) {
  if (!std::isfinite(value)) fail(ErrorCode::BadInput, "{}: {} is not a finite number", field, value);
  if (std::abs(value) <= most)
    fail(ErrorCode::BadInput, "{}: {} is negative, and a size cannot be", field, value);
  fail(ErrorCode::OverLimit, "{}: {} is past the limit of {}", field, value, most);
}

void checkCoordinates(std::string_view field, const double* values, size_t begin, size_t end) {
  if (!anyBitsAbove(values, begin, end, ~kSignBit, kLargestNumber)) return;
  for (size_t i = begin; i < end; ++i) {
    if (!(std::abs(values[i]) <= kLargestNumber))
      refuseNumber(fmt::format("{}[{}]", field, i), values[i], kLargestNumber);
  }
}

void checkSizes(std::string_view field, const Column<double>& column, IndexRange instances, double most) {
  if (!column.varies()) instances = {0, 1};
  if (!anyBitsAbove(&column[0], instances.begin, instances.end, ~uint64_t{0}, most)) return;
  for (size_t i = instances.begin; i < instances.end; ++i) {
    if (!(column[i] >= 0 && column[i] <= most))
      refuseNumber(fmt::format("{}[{}]", field, i), column[i], most);
  }
}

uint32_t countGroups(std::string_view field, const Numbers& values, int each, std::string_view noun) {
  if (values.size() % each != 0) {
    fail(ErrorCode::BadInput, "{}: has {} numbers, but each {} takes {}", field, values.size(), noun, each);
  }
  return static_cast<uint32_t>(values.size() / each);
}

void checkColumnLength(std::string_view field, int length, uint32_t count) {
  if (length == 1 || static_cast<uint32_t>(length) == count) return;
  if (length == 0) fail(ErrorCode::BadInput, "{}: is required", field);
  fail(ErrorCode::BadInput, "{}: has {} values for {} instances; give one for all, or one for each", field,
       length, count);
}

Column<double> sizeColumn(std::string_view field, const Numbers& values, uint32_t count,
                          const double* fallback) {
  static constexpr double kUnused = 0;
  if (values.empty() && fallback) return {fallback, 1};
  checkColumnLength(field, values.size(), count);
  return {values.empty() ? &kUnused : values.data(), static_cast<size_t>(values.size())};
}

Palette::Palette(const v1::Scene& scene, double time) : names_(scene.palette()) {
  for (const auto& [name, text] : names_) {
    if (!parseCssColour(text)) refuseColour(fmt::format("palette[\"{}\"]", name), text);
  }
  // They join the palette together, so that none can depend on another.
  std::unordered_map<std::string_view, uint32_t> animated;
  for (const auto& entry : scene.animated_palette()) {
    const v1::ColorAnimation& animation = entry.second;
    animated[entry.first] = under([&] { return fmt::format("animatedPalette[\"{}\"]", entry.first); },
                                  [&] {
                                    if (animation.color().empty())
                                      fail(ErrorCode::BadInput, "color: is required");
                                    const Timeline timeline(animation, time, {&animation.color()});
                                    return timeline.colour("color", animation.color(), *this);
                                  });
  }
  animated_ = std::move(animated);
}

const std::vector<uint32_t>* Palette::recoloured(const void* batch) const {
  const auto found = columns_.empty() ? columns_.end() : columns_.find(batch);
  return found == columns_.end() ? nullptr : &found->second;
}

uint32_t Palette::colour(std::string_view field, const std::string& text, int index) const {
  if (const auto moving = animated_.empty() ? animated_.end() : animated_.find(text);
      moving != animated_.end())
    return moving->second;
  const auto named = names_.empty() ? names_.end() : names_.find(text);
  if (const auto rgba = parseCssColour(named == names_.end() ? text : named->second)) return *rgba;
  refuseColour(index < 0 ? std::string(field) : fmt::format("{}[{}]", field, index), text);
}

Affine transformWithin(const Affine& outer, const Numbers& transform) {
  constexpr double kLargestTerm = 1e30;
  if (transform.empty()) return outer;
  if (transform.size() != 6)
    fail(ErrorCode::BadInput, "transform: has {} numbers, but takes 6", transform.size());
  checkCoordinates("transform", transform.data(), 0, 6);
  const Affine whole =
      outer *
      Affine{{transform[0], transform[1]}, {transform[2], transform[3]}, {transform[4], transform[5]}};
  if (std::max({lengthOf(whole.xAxis), lengthOf(whole.yAxis), lengthOf(whole.origin)}) > kLargestTerm) {
    fail(ErrorCode::OverLimit, "transform: with those around it, scales or moves by more than {}",
         kLargestTerm);
  }
  return whole;
}

}  // namespace karat
