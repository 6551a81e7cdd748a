#include "kernel/scene/motion/timeline.h"

#include "kernel/base/portable_math.h"
#include "kernel/scene/ink.h"
#include "kernel/scene/motion/easing.h"

namespace karat {
namespace {

using TrackValue = std::array<double, 4>;

void checkTiming(const v1::Keyframe& key, double previousTime) {
  if (checkedSize("time", key.time()) < previousTime)
    fail(ErrorCode::BadInput, "time: {} is before the previous keyframe's, {}", key.time(), previousTime);
  if (!v1::Keyframe::Easing_IsValid(key.easing())) fail(ErrorCode::BadInput, "easing: is not an easing");
  if (!key.has_rate()) return;
  if (key.easing() != v1::Keyframe::DAMPED) fail(ErrorCode::BadInput, "rate: is only for the easing DAMPED");
  checkedPositive("rate", key.rate());
}

double shareDone(const v1::Keyframe& key, double elapsed, double span, bool last) {
  if (key.easing() != v1::Keyframe::DAMPED) return elapsed >= span ? 1 : ease(key.easing(), elapsed / span);
  const double rate = key.has_rate() ? key.rate() : kDefaultDampingRate;
  return 1 - portable::exp(-rate * (last ? elapsed : std::min(elapsed, span)));
}

template <typename Read>
TrackValue follow(const char* field, const Track& track, double time, Read read) {
  TrackValue value{};
  for (int i = 0; i < track.size(); ++i) {
    const v1::Keyframe& key = track[i];
    const double from = i == 0 ? 0 : track[i - 1].time();
    const TrackValue target = under([&] { return fmt::format("{}[{}]", field, i); },
                                    [&] {
                                      checkTiming(key, from);
                                      return read(key);
                                    });
    if (i > 0 && time < from) continue;
    const double share = i == 0 ? 1 : shareDone(key, time - from, key.time() - from, i + 1 == track.size());
    for (size_t c = 0; c < value.size(); ++c)
      value[c] = share == 1 ? target[c] : value[c] + (target[c] - value[c]) * share;
  }
  return value;
}

TrackValue numbersOf(const v1::Keyframe& key, int size, bool even) {
  if (!key.color().empty()) fail(ErrorCode::BadInput, "color: has no use in this track; give a value");
  const int given = key.value_size();
  if (given != size && !(even && given == 1))
    fail(ErrorCode::BadInput, "value: has {} numbers, but takes {}{}", given, even ? "1 or " : "", size);
  checkCoordinates("value", key.value().data(), 0, given);
  TrackValue value{};
  for (int i = 0; i < size; ++i) value[i] = key.value(i % given);
  return value;
}

}  // namespace

double checkedPositive(std::string_view field, double value) {
  if (checkedCoordinate(field, value) < 1 / kLargestNumber)
    fail(ErrorCode::BadInput, "{}: {} must be more than 0", field, value);
  return value;
}

Timeline::Timeline(double time, v1::Keyframe::Repeat repeat, std::initializer_list<const Track*> tracks)
    : time_(time) {
  if (!v1::Keyframe::Repeat_IsValid(repeat)) fail(ErrorCode::BadInput, "repeat: is not a way to repeat");
  double cycle = 0;
  for (const Track* track : tracks) {
    if (!track->empty()) cycle = std::max(cycle, track->rbegin()->time());
  }
  if (repeat == v1::Keyframe::ONCE || cycle == 0 || !(time > 0)) return;
  time_ = std::fmod(time, repeat == v1::Keyframe::LOOP ? cycle : 2 * cycle);
  if (time_ > cycle) time_ = 2 * cycle - time_;
}

double Timeline::number(const char* field, const Track& track, double least, double most) const {
  const TrackValue value = follow(field, track, time_, [&](const v1::Keyframe& key) {
    const TrackValue read = numbersOf(key, 1, false);
    if (read[0] < least || read[0] > most)
      fail(ErrorCode::BadInput, "value[0]: {} is not between {} and {}", read[0], least, most);
    return read;
  });
  return std::clamp(value[0], least, most);
}

double Timeline::ratio(const char* field, const Track& track) const {
  const double logarithm = follow(field, track, time_, [](const v1::Keyframe& key) {
    return TrackValue{portable::log(checkedPositive("value[0]", numbersOf(key, 1, false)[0]))};
  })[0];
  // A logarithm does not come back exactly, and a camera at rest must give the pixels of one that never
  // moves.
  for (const v1::Keyframe& key : track) {
    if (portable::log(key.value(0)) == logarithm) return key.value(0);
  }
  return portable::exp(logarithm);
}

TrackValue Timeline::numbers(const char* field, const Track& track, int size, bool even) const {
  return follow(field, track, time_, [&](const v1::Keyframe& key) { return numbersOf(key, size, even); });
}

uint32_t Timeline::colour(const char* field, const Track& track, const Palette& palette) const {
  return packedInk(follow(field, track, time_, [&](const v1::Keyframe& key) {
    if (!key.value().empty())
      fail(ErrorCode::BadInput, "value: has no use in a track of colours; give a color");
    if (key.color().empty()) fail(ErrorCode::BadInput, "color: is required");
    return premultipliedInk(palette.colour("color", key.color()));
  }));
}

Swing::Swing(const v1::Envelope& envelope, double time, uint32_t count)
    : strobe_(envelope.kind() == v1::Envelope::STROBE) {
  static constexpr double kInStep = 0;
  under([] { return "envelope"; },
        [&] {
          periods_ =
              fractionOf(time / (envelope.has_period() ? checkedPositive("period", envelope.period()) : 1));
          low_ = checkedShare("low", envelope.low());
          duty_ = envelope.has_duty() ? checkedShare("duty", envelope.duty()) : 0.5;
          phase_ = sizeColumn("phase", envelope.phase(), count, &kInStep);
          checkCoordinates("phase", envelope.phase().data(), 0, envelope.phase_size());
        });
}

double Swing::level(size_t instance) const {
  const double phase = fractionOf(periods_ + phase_[instance]);
  if (strobe_) return phase < duty_ ? 1 : low_;
  return 1 - (1 - low_) * 0.5 * (1 - portable::sinCosDegrees(360 * phase).cos);
}

}  // namespace karat
