#include "kernel/scene/cells/emitter.h"

#include "kernel/base/portable_math.h"
#include "kernel/scene/cells/styles.h"
#include "kernel/scene/cells/xoshiro.h"
#include "kernel/scene/ink.h"

namespace karat {
namespace {

constexpr double kStepSeconds = 1 / kCellFramesPerSecond;
constexpr uint64_t kDrawsPerParticle = 14;
// These keep counts of steps and of particles, and thousandths of any number, within 64 bits.
constexpr double kLargestEmitterNumber = 1e9;
constexpr double kHighestRate = 1e7;
constexpr double kLongestRun = 1e8;
// For particles that must be followed step by step: about a second's work.
constexpr double kMostParticleSteps = 1 << 27;

double checkedEmitterNumber(const char* field, double value) {
  checkedSize(field, std::abs(value), kLargestEmitterNumber);
  return value;
}

// In thousandths, as RustPixel draws it; but bounds may be negative, and come in either order.
double drawBetween(Xoshiro& random, double one, double other) {
  const uint64_t bits = random.next();
  if (one == other) return one;
  const auto low = static_cast<int64_t>(1000 * std::min(one, other));
  const auto high = static_cast<int64_t>(1000 * std::max(one, other));
  return static_cast<double>(low + static_cast<int64_t>(bits % static_cast<uint64_t>(high - low + 1))) / 1000;
}

}  // namespace

Emitter::Range Emitter::readRange(const char* field, const Numbers& numbers, double fallback,
                                  bool mayBeNegative) {
  if (numbers.size() > 2)
    fail(ErrorCode::BadInput, "{}: has {} numbers; give one or two", field, numbers.size());
  for (const double number : numbers)
    checkedSize(field, mayBeNegative ? std::abs(number) : number, kLargestEmitterNumber);
  return numbers.empty() ? Range{fallback, fallback} : Range{numbers[0], numbers[numbers.size() - 1]};
}

Emitter::Emitter(const v1::Particles& particles, const Palette& palette)
    : particles_(particles),
      lastEmittingStep_(
          !particles.has_lifetime() || particles.lifetime() == -1
              ? HUGE_VAL
              : std::floor(checkedSize("lifetime", particles.lifetime()) * kCellFramesPerSecond + 1e-6)),
      life_(readRange("life", particles.life(), 1, false)),
      speed_(readRange("speed", particles.speed(), 0, true)),
      gravity_(readRange("gravity", particles.gravity(), 0, true)),
      radial_(readRange("radialAcceleration", particles.radial_acceleration(), 0, true)),
      tangential_(readRange("tangentialAcceleration", particles.tangential_acceleration(), 0, true)) {
  if (checkedSize("emissionRate", particles.emission_rate(), kHighestRate) == 0)
    fail(ErrorCode::BadInput, "emissionRate: is required, and must be more than 0");
  checkedCoordinate("start", particles.start());
  checkedEmitterNumber("direction", particles.direction());
  checkedSize("spread", particles.spread(), kLargestEmitterNumber);

  const Range size = readRange("size", particles.size(), 8, false);
  const Range spin = readRange("spin", particles.spin(), 0, true);
  courses_[0] = {size.low, size.high, checkedShare("sizeVar", particles.size_var())};
  courses_[1] = {spin.low, spin.high, checkedShare("spinVar", particles.spin_var())};
  const int colours = particles.color_size();
  if (colours > 2) fail(ErrorCode::BadInput, "color: has {} colours; give one or two", colours);
  const auto colour = [&](int index) {
    return colours == 0 ? ~0U : palette.colour("color", particles.color(index), index);
  };
  for (int channel = 0; channel < 4; ++channel) {
    const auto share = [&](uint32_t rgba) { return (rgba >> (24 - 8 * channel) & 0xff) / 255.0; };
    courses_[2 + channel] = {share(colour(0)), share(colour(colours - 1)),
                             checkedShare("colorVar", particles.color_var())};
  }

  route_.push_back({0, {checkedEmitterNumber("x", particles.x()), checkedEmitterNumber("y", particles.y())}});
  const uint32_t waypoints = countGroups("moves", particles.moves(), 3, "waypoint");
  for (const double number : particles.moves()) checkedEmitterNumber("moves", number);
  for (uint32_t i = 0; i < waypoints; ++i) {
    const double* const move = particles.moves().data() + size_t{3} * i;
    if (move[0] < route_.back().time) fail(ErrorCode::BadInput, "moves[{}]: times must not go back", 3 * i);
    route_.push_back({move[0], {move[1], move[2]}});
  }
}

Point Emitter::placeAt(double step) const {
  const double time = step * kStepSeconds;
  const auto next = std::ranges::upper_bound(route_, time, {}, &Waypoint::time);
  if (next == route_.end()) return route_.back().at;
  const Waypoint& last = *(next - 1);
  return last.at + (next->at - last.at) * ((time - last.time) / (next->time - last.time));
}

double Emitter::stepsUntil(double time) const {
  const double elapsed = time - particles_.start();
  if (elapsed > kLongestRun)
    fail(ErrorCode::OverLimit, "start: is more than {} seconds before the time", kLongestRun);
  return std::max(std::floor(elapsed * kCellFramesPerSecond + 1e-6), 0.0);
}

double Emitter::bornBy(double step) const {
  return std::floor(
      particles_.emission_rate() * std::clamp(step, 0.0, lastEmittingStep_) / kCellFramesPerSecond + 1e-9);
}

// In steps.
double Emitter::longestLife() const {
  return std::ceil(std::max(life_.low, life_.high) * kCellFramesPerSecond);
}

double Emitter::mostAlive(double time) const {
  const double now = stepsUntil(time);
  const double alive = bornBy(now) - bornBy(now - longestLife());
  const bool curves = radial_.low != 0 || radial_.high != 0 || tangential_.low != 0 || tangential_.high != 0;
  if (curves && alive * std::min(longestLife(), now) > kMostParticleSteps) {
    fail(ErrorCode::OverLimit,
         ": with radial or tangential acceleration, is over the limit of {} steps of all particles",
         kMostParticleSteps);
  }
  return alive;
}

void Emitter::forEachAlive(double time, const std::function<void(const Particle&)>& visit) const {
  const double now = stepsUntil(time);
  double birth = std::max(now - longestLife(), 0.0);
  const auto first = static_cast<uint64_t>(bornBy(birth));
  const auto end = static_cast<uint64_t>(bornBy(now));
  Xoshiro random(particles_.seed());
  random.skip(first * kDrawsPerParticle);
  for (uint64_t number = first; number < end; ++number) {
    const auto earlier = static_cast<double>(number);
    birth = std::max(
        birth, std::floor((earlier + 1 - 1e-6) * kCellFramesPerSecond / particles_.emission_rate()) - 1);
    while (bornBy(birth) <= earlier) ++birth;
    if (const std::optional<Particle> particle = follow(number, birth, now, random)) visit(*particle);
  }
}

std::optional<Particle> Emitter::follow(uint64_t number, double birth, double now, Xoshiro& random) const {
  const auto draw = [&](const Range& range) { return drawBetween(random, range.low, range.high); };
  const Point before = placeAt(birth - 1);
  const Point origin = placeAt(birth);
  const double life = draw(life_);
  Point at{draw({before.x, origin.x}), draw({before.y, origin.y})};
  const double heading =
      particles_.direction() - kPi / 2 - particles_.spread() / 2 + draw({0, particles_.spread()});
  const double speed = draw(speed_);
  const Point gravity{0, draw(gravity_)};
  const double radial = draw(radial_);
  const double tangential = draw(tangential_);
  const double steps = now - birth;
  const double share = life > 1e-9 ? steps * kStepSeconds / life : 1;
  std::array<double, 6> values{};
  for (size_t i = 0; i < values.size(); ++i) {
    const Course& course = courses_[i];
    const double start = draw({course.start, course.start + (course.end - course.start) * course.variety});
    values[i] = start + (course.end - start) * share;
  }
  if (share >= 1 - 1e-9) return std::nullopt;

  const portable::SinCos turn = portable::sinCos(heading);
  Point velocity = Point{turn.cos, turn.sin} * speed;
  if (radial == 0 && tangential == 0) {
    at = at + (velocity * steps + gravity * (kStepSeconds * steps * (steps + 1) / 2)) * kStepSeconds;
  } else {
    for (uint64_t step = 1; step <= static_cast<uint64_t>(steps); ++step) {
      const Point offset = at - (particles_.carry() ? origin : placeAt(birth + static_cast<double>(step)));
      const double distance = lengthOf(offset);
      const Point outward = distance > 1e-12 ? offset * (1 / distance) : Point{};
      velocity =
          velocity + (outward * radial + Point{-outward.y, outward.x} * tangential + gravity) * kStepSeconds;
      at = at + velocity * kStepSeconds;
    }
  }
  if (particles_.carry()) at = at + placeAt(now) - origin;
  uint32_t rgba = 0;
  for (size_t channel = 2; channel < values.size(); ++channel)
    rgba = rgba << 8 | nearestLevel(255 * values[channel]);
  return Particle{number, at, std::max(values[0], 0.0), values[1], rgba, share};
}

Box Emitter::reach() const {
  constexpr int kSampledParticles = 64;
  constexpr int kSampledAges = 8;
  const double oldest = std::min(longestLife() - 1, 30 * kCellFramesPerSecond);
  // They are born once the emitter has come to rest.
  const double birth = std::ceil(route_.back().time * kCellFramesPerSecond) + 2;
  Box around{{}, {}};
  Xoshiro random(particles_.seed());
  for (int sample = 0; sample < kSampledParticles * kSampledAges; ++sample) {
    const double age = std::floor(std::max(oldest, 0.0) * (sample % kSampledAges) / (kSampledAges - 1));
    const std::optional<Particle> particle = follow(0, birth, birth + age, random);
    if (!particle) continue;
    for (const double side : {-0.5, 0.5})
      around.include(particle->at - route_.back().at + Point{particle->size, particle->size} * side);
  }
  Box box;
  for (const Waypoint& waypoint : route_) {
    box.include(waypoint.at + around.low);
    box.include(waypoint.at + around.high);
  }
  return box;
}

}  // namespace karat
