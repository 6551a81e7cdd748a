// The project's own transcendental functions, against the C library's.
#include "kernel/base/portable_math.h"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "tests/support/dice.h"

namespace karat::test {
namespace {

TEST(PortableMath, AgreesWithTheCLibrary) {
  Dice dice(1);
  for (int i = 0; i < 10'000; ++i) {
    const double x = dice.between(-20, 20);
    const double y = dice.between(-20, 20);
    ASSERT_NEAR(portable::sin(x), std::sin(x), 2e-15);
    ASSERT_NEAR(portable::cos(x), std::cos(x), 2e-15);
    ASSERT_NEAR(portable::sinCosDegrees(x * 20).sin, std::sin(x / 9 * std::numbers::pi), 4e-15);
    ASSERT_NEAR(portable::atan2(y, x), std::atan2(y, x), 2e-15);
    ASSERT_NEAR(portable::exp(x * 30) / std::exp(x * 30), 1, 1e-15);
  }
}

TEST(PortableMath, IsExactWhereItMatters) {
  EXPECT_EQ(portable::sinCosDegrees(-270).sin, 1);
  EXPECT_EQ(portable::sinCosDegrees(360e12 + 90).cos, 0);
  EXPECT_EQ(portable::atan2(0, 0), 0);
  EXPECT_EQ(portable::exp(0), 1);
  EXPECT_EQ(portable::exp(-1e100), 0);
}

}  // namespace
}  // namespace karat::test
