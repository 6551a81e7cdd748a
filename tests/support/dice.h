// Seeded random numbers that are the same with every standard library, which <random>'s distributions are
// not.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <random>

namespace karat::test {

class Dice {
 public:
  explicit Dice(uint64_t seed) : engine_(seed) {}

  double between(double low, double high) {
    return low + (high - low) * (static_cast<double>(engine_() >> 11) * 0x1p-53);
  }
  uint32_t below(uint32_t count) { return static_cast<uint32_t>(engine_() % count); }
  bool oneIn(uint32_t count) { return below(count) == 0; }
  uint32_t word() { return static_cast<uint32_t>(engine_()); }
  template <typename T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[below(static_cast<uint32_t>(choices.size()))];
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace karat::test
