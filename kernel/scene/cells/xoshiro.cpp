#include "kernel/scene/cells/xoshiro.h"

#include <bit>

#include "kernel/scene/split_mix.h"

namespace karat {
namespace {

// Over the field of two elements, with the coefficient of x^n as bit n.
using BitPolynomial = std::array<uint64_t, 4>;

// The characteristic polynomial of the generator's step, without its term x^256.
constexpr BitPolynomial kStepPolynomial{0x9d116f2bb0f0f001, 0x0280002bcefd1a5e, 0x04b4edcf26259f85,
                                        0x0003c03c3f3ecb19};

bool hasTerm(const BitPolynomial& polynomial, unsigned power) {
  return (polynomial[power / 64] >> power % 64 & 1) != 0;
}

void addPolynomial(BitPolynomial& sum, const BitPolynomial& other) {
  for (std::size_t word = 0; word < sum.size(); ++word) sum[word] ^= other[word];
}

// These two work modulo the step's polynomial.
BitPolynomial timesX(const BitPolynomial& p) {
  BitPolynomial product{p[0] << 1, p[1] << 1 | p[0] >> 63, p[2] << 1 | p[1] >> 63, p[3] << 1 | p[2] >> 63};
  if (hasTerm(p, 255)) addPolynomial(product, kStepPolynomial);
  return product;
}

BitPolynomial squaredPolynomial(const BitPolynomial& p) {
  BitPolynomial product{};
  for (unsigned power = 256; power-- > 0;) {
    product = timesX(product);
    if (hasTerm(p, power)) addPolynomial(product, p);
  }
  return product;
}

}  // namespace

Xoshiro::Xoshiro(uint64_t seed) {
  for (uint64_t& word : state_) word = nextSplitMix(seed);
}

uint64_t Xoshiro::next() {
  auto& [a, b, c, d] = state_;
  const uint64_t result = std::rotl(b * 5, 7) * 9;
  const uint64_t shifted = b << 17;
  c ^= a;
  d ^= b;
  b ^= c;
  a ^= d;
  c ^= shifted;
  d = std::rotl(d, 45);
  return result;
}

// The step is linear and a root of its polynomial, so any power of it is a sum of its first 256.
void Xoshiro::skip(uint64_t count) {
  BitPolynomial powers{1};
  for (auto bit = static_cast<int>(std::bit_width(count)); bit-- > 0;) {
    powers = squaredPolynomial(powers);
    if (count >> bit & 1) powers = timesX(powers);
  }
  BitPolynomial sum{};
  for (unsigned power = 0; power < 256; ++power, next()) {
    if (hasTerm(powers, power)) addPolynomial(sum, state_);
  }
  state_ = sum;
}

}  // namespace karat
