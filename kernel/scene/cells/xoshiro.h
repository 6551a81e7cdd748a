// The generator of RustPixel's particles: xoshiro256**, seeded through SplitMix64.
#pragma once

#include <array>
#include <cstdint>

namespace karat {

class Xoshiro {
 public:
  explicit Xoshiro(uint64_t seed);

  uint64_t next();
  // As that many calls of next(), in a time that grows with the logarithm of the count.
  void skip(uint64_t count);

 private:
  std::array<uint64_t, 4> state_{};
};

}  // namespace karat
