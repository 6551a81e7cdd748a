// SplitMix64, which makes well-mixed numbers from any seed.
#pragma once

#include <cstdint>

namespace karat {

inline uint64_t nextSplitMix(uint64_t& state) {
  uint64_t bits = state += 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

}  // namespace karat
