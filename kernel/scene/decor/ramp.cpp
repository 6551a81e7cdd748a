#include "kernel/scene/decor/ramp.h"

#include <mutex>

#include "kernel/base/parallel.h"
#include "kernel/base/portable_math.h"
#include "kernel/scene/decor/ramp_stops.h"
#include "kernel/scene/ink.h"
#include "kernel/scene/motion/timeline.h"

namespace karat {
namespace {

constexpr size_t kValuesPerTask = 65'536;

std::vector<uint32_t> stopsOf(const v1::Ramp& ramp, const Palette& palette) {
  if (!ramp.colors().empty()) {
    if (ramp.colors_size() < 2) fail(ErrorCode::BadInput, "colors: a ramp takes at least two");
    if (ramp.name() != v1::Ramp::VIRIDIS)
      fail(ErrorCode::BadInput, "colors: give either a name or colors, not both");
    return namedInks(ramp.colors(), palette, "colors");
  }
  if (ramp.name() == v1::Ramp::GRAY) return {0x000000ff, 0xffffffff};
  if (!v1::Ramp::Name_IsValid(ramp.name())) fail(ErrorCode::BadInput, "name: is not a ramp");
  std::vector<uint32_t> stops;
  for (const uint32_t rgb : kRampStops.at(ramp.name())) stops.push_back(rgb << 8 | 0xff);
  return stops;
}

class RampInks {
 public:
  RampInks(const v1::Ramp& ramp, const Palette& palette)
      : stops_(stopsOf(ramp, palette)),
        opacity_(ramp.has_opacity() ? checkedShare("opacity", ramp.opacity()) : 1) {
    if (ramp.reverse()) std::ranges::reverse(stops_);
  }

  // The ramp is cut into so many steps that no channel moves by more than about a level in one. So a large
  // batch can take its colours from a table, and get those that a small one does.
  size_t lastStep() const { return (stops_.size() - 1) * stepsPerStop(); }

  uint32_t at(size_t step) const {
    const size_t stop = std::min(step / stepsPerStop(), stops_.size() - 2);
    const double share =
        static_cast<double>(step - stop * stepsPerStop()) / static_cast<double>(stepsPerStop());
    PremultipliedInk ink = premultipliedInk(stops_[stop]);
    const PremultipliedInk next = premultipliedInk(stops_[stop + 1]);
    for (size_t c = 0; c < ink.size(); ++c) ink[c] += (next[c] - ink[c]) * share;
    return faded(packedInk(ink), opacity_);
  }

 private:
  size_t stepsPerStop() const { return stops_.size() > 64 ? 48 : 510; }

  std::vector<uint32_t> stops_;
  double opacity_;
};

struct ValueRange {
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
};

ValueRange rangeOf(const v1::Ramp& ramp) {
  const double* values = ramp.values().data();
  checkCoordinates("values", values, 0, ramp.values_size());
  ValueRange range;
  std::mutex mutex;
  parallelFor(ramp.values_size(), kValuesPerTask, [&](size_t begin, size_t end) {
    ValueRange part;
    for (size_t i = begin; i < end; ++i)
      part = {std::min(part.low, values[i]), std::max(part.high, values[i])};
    const std::lock_guard lock(mutex);
    range = {std::min(range.low, part.low), std::max(range.high, part.high)};
  });
  if (ramp.log() && range.low < 1 / kLargestNumber) {
    const auto index = std::ranges::find(ramp.values(), range.low) - ramp.values().begin();
    checkedPositive(fmt::format("values[{}]", index), range.low);
  }
  const auto end = [&](const char* field, double value) {
    return ramp.log() ? checkedPositive(field, value) : checkedCoordinate(field, value);
  };
  if (ramp.has_min()) range.low = end("min", ramp.min());
  if (ramp.has_max()) range.high = end("max", ramp.max());
  if (ramp.has_min() && ramp.has_max() && range.low >= range.high)
    fail(ErrorCode::BadInput, "max: {} is not more than the min, {}", range.high, range.low);
  return range;
}

}  // namespace

std::vector<uint32_t> namedInks(const google::protobuf::RepeatedPtrField<std::string>& colours,
                                const Palette& palette, const char* field) {
  std::vector<uint32_t> inks(colours.size());
  for (int i = 0; i < colours.size(); ++i) inks[i] = palette.colour(field, colours[i], i);
  return inks;
}

std::vector<uint32_t> rampInks(const v1::Ramp& ramp, uint32_t count, const Palette& palette) {
  checkColumnLength("values", ramp.values_size(), count);
  const RampInks colours(ramp, palette);
  const ValueRange range = rangeOf(ramp);
  std::vector<uint32_t> inks(ramp.values_size());
  if (inks.empty()) return inks;

  const auto spaced = [log = ramp.log()](double value) { return log ? portable::log(value) : value; };
  const double low = spaced(range.low);
  const double span = spaced(range.high) - low;
  const auto last = static_cast<double>(colours.lastStep());
  if (span < 1 / kLargestNumber) {
    // All the values lie beyond the one end that is given, or are the same.
    const double share = ramp.has_min() == ramp.has_max() ? 0.5 : ramp.has_max() ? 1 : 0;
    return {colours.at(static_cast<size_t>(share * last))};
  }

  std::vector<uint32_t> table(inks.size() > colours.lastStep() ? colours.lastStep() + 1 : 0);
  for (size_t step = 0; step < table.size(); ++step) table[step] = colours.at(step);
  const double* values = ramp.values().data();
  const double stepsPerUnit = last / span;
  parallelFor(inks.size(), kValuesPerTask, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      const auto step =
          static_cast<int64_t>(std::clamp((spaced(values[i]) - low) * stepsPerUnit + 0.5, 0.0, last));
      inks[i] = table.empty() ? colours.at(step) : table[step];
    }
  });
  return inks;
}

}  // namespace karat
