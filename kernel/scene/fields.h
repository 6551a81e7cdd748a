// Reading a scene's fields with their checks. An error starts with the field's name, and each enclosing
// message puts its own path in front, so that no path is built until something is wrong. An error about
// a message as a whole starts with ": ".
#pragma once

#include <cmath>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "karat/v1/scene.pb.h"
#include "kernel/base/error.h"
#include "kernel/draw/draw_list.h"
#include "kernel/draw/geometry.h"

namespace karat {

// Products of two such numbers, and of a scale, still fit a double.
inline constexpr double kLargestNumber = 1e100;

using Numbers = google::protobuf::RepeatedField<double>;

// Runs `read`, and puts the path that `parent` returns before the field that an error names.
template <typename Parent, typename Read>
auto under(Parent parent, Read read) {
  try {
    return read();
  } catch (const Error& error) {
    if (error.code() != ErrorCode::BadInput && error.code() != ErrorCode::OverLimit) throw;
    fail(error.code(), "{}{}{}", parent(), error.what()[0] == ':' ? "" : ".", error.what());
  }
}

[[noreturn]] void refuseNumber(std::string_view field, double value, double most);

inline double checkedCoordinate(std::string_view field, double value) {
  if (!(std::abs(value) <= kLargestNumber)) refuseNumber(field, value, kLargestNumber);
  return value;
}

inline double checkedSize(std::string_view field, double value, double most = kLargestNumber) {
  if (!(value >= 0 && value <= most)) refuseNumber(field, value, most);
  return value;
}

// Checks values [begin, end) of a column, and names the index of the first bad one.
void checkCoordinates(std::string_view field, const double* values, size_t begin, size_t end);

// How many groups of `each` numbers a column of coordinates holds.
uint32_t countGroups(std::string_view field, const Numbers& values, int each, std::string_view noun);

// One value for all instances, or one for each.
template <typename T>
class Column {
 public:
  Column() = default;
  Column(const T* values, size_t size) : values_(values), mask_(size > 1 ? ~size_t{0} : 0) {}

  const T& operator[](size_t instance) const { return values_[instance & mask_]; }
  bool varies() const { return mask_ != 0; }

 private:
  const T* values_ = nullptr;
  size_t mask_ = 0;
};

// A column of sizes for `count` instances. Without a fallback it is required.
Column<double> sizeColumn(std::string_view field, const Numbers& values, uint32_t count,
                          const double* fallback);

// Checks the values that a range of instances use.
void checkSizes(std::string_view field, const Column<double>& column, IndexRange instances,
                double most = kLargestNumber);

void checkColumnLength(std::string_view field, int length, uint32_t count);

// Checks a batch's two columns of colours. Nothing if it has `color`, which is still to be parsed.
template <typename Batch>
std::optional<Column<uint32_t>> packedColours(const Batch& batch, uint32_t count) {
  if (batch.rgba().empty()) {
    checkColumnLength("color", batch.color_size(), count);
    return std::nullopt;
  }
  if (!batch.color().empty()) fail(ErrorCode::BadInput, "rgba: give either color or rgba, not both");
  checkColumnLength("rgba", batch.rgba_size(), count);
  return Column(batch.rgba().data(), static_cast<size_t>(batch.rgba_size()));
}

// The scene's named colours at one time, and CSS colours behind them.
class Palette {
 public:
  explicit Palette(const v1::Scene& scene, double time = 0);

  // 0xRRGGBBAA. `index` is for the error, where the field is a column.
  uint32_t colour(std::string_view field, const std::string& text, int index = -1) const;

  // Gives a batch of the scene other colours than it holds, one for all or one for each, without a copy of
  // its geometry. Planning does this for ramps and keyframes. The first call for a batch counts.
  void recolour(const void* batch, std::vector<uint32_t> rgba) {
    if (!columns_.contains(batch)) columns_[batch] = std::move(rgba);
  }
  // Null if it keeps its own.
  const std::vector<uint32_t>* recoloured(const void* batch) const;

 private:
  const google::protobuf::Map<std::string, std::string>& names_;
  std::unordered_map<std::string_view, uint32_t> animated_;
  std::unordered_map<const void*, std::vector<uint32_t>> columns_;
};

// 0 to 1.
inline double checkedShare(std::string_view field, double value) {
  if (value > 1 && std::isfinite(value)) fail(ErrorCode::BadInput, "{}: {} is more than 1", field, value);
  return checkedSize(field, value);
}

// A field named `transform`, of none or six numbers, applied before `outer`. The product's terms are bounded
// so that geometry can square a transformed coordinate without overflow.
Affine transformWithin(const Affine& outer, const Numbers& transform);

}  // namespace karat
