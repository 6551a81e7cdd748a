#include "kernel/scene/cells/emitter.h"
#include "kernel/scene/cells/xoshiro.h"
#include "kernel/scene/lower.h"
#include "tests/kernel/cells/grids.h"
#include "tests/kernel/scene/pictures.h"

namespace karat::test {
namespace {

v1::Scene particleScene(const std::string& fields) {
  return sceneOf(100, 100, "", fmt::format(R"({{"particles": {{{}}}}})", fields));
}

std::vector<Particle> aliveAt(double time, const std::string& fields) {
  const v1::Scene scene = particleScene(fields);
  std::vector<Particle> alive;
  Emitter(scene.layers(0).items(0).particles(), Palette(scene))
      .forEachAlive(time, [&](const Particle& particle) { alive.push_back(particle); });
  return alive;
}

TEST(Xoshiro, SkipsAsItSteps) {
  Xoshiro stepped(0);
  EXPECT_EQ(Xoshiro(0).next(), 0x99ec5f36cb75f2b4U);
  for (uint64_t count = 0; count < 5000; ++count) {
    const uint64_t next = stepped.next();
    if (count % 499 != 0) continue;
    Xoshiro skipped(0);
    skipped.skip(count);
    EXPECT_EQ(skipped.next(), next) << count;
  }
}

TEST(Particles, AreBornAtTheRateAndDieAtTheirLife) {
  const std::string fields = R"("emissionRate": 90, "life": [0.5], "start": 1, "lifetime": 2)";
  for (const auto& [time, count] :
       {std::pair{0.5, 0U}, {1.0, 0U}, {1.2, 18U}, {2.0, 45U}, {3.3, 18U}, {3.5, 0U}})
    EXPECT_EQ(aliveAt(time, fields).size(), count) << time;
  EXPECT_EQ(aliveAt(1e7, R"("emissionRate": 1000)").size(), 1000U);
}

TEST(Particles, MoveAsIfSteppedOneByOne) {
  for (const double radial : {0, 30}) {
    const Particle first = aliveAt(
        0.5, fmt::format(R"("emissionRate": 60, "x": 5, "direction": 1.5707963267948966, "speed": [40],
        "gravity": [-90], "radialAcceleration": [{0}], "tangentialAcceleration": [{0}], "size": [10, 4], "color": ["#f00", "#00f0"])",
                         radial))[0];
    Point offset;
    Point velocity{40, 0};
    for (int step = 0; step < 29; ++step) {
      const Point outward = step == 0 ? Point{} : offset * (1 / lengthOf(offset));
      velocity = velocity +
                 Point{radial * (outward.x - outward.y), radial * (outward.y + outward.x) - 90} * (1 / 60.0);
      offset = offset + velocity * (1 / 60.0);
    }
    EXPECT_LT(lengthOf(first.at - offset - Point{5, 0}), 1e-9);
    EXPECT_NEAR(first.size, 10 - 6 * 29 / 60.0, 1e-9);
    EXPECT_EQ(first.rgba, 0x84007b84U);
  }
}

TEST(Particles, KeepTheirOwnChancesAsOlderOnesDie) {
  const std::string fields = R"("emissionRate": 33, "seed": 7, "spread": 6, "speed": [10, 90])";
  const Particle early = aliveAt(1, fields).back();
  const Particle before = aliveAt(1.25, fields)[24];
  const Particle after = aliveAt(1.5, fields)[16];
  ASSERT_EQ(std::pair(before.number, after.number), std::pair(early.number, early.number));
  EXPECT_GT(lengthOf(before.at), 2);
  EXPECT_LT(lengthOf(after.at - before.at * 2), 1e-9);
  EXPECT_GT(lengthOf(aliveAt(1.5, R"("emissionRate": 33, "seed": 8, "spread": 6, "speed": [10, 90])")[16].at -
                     after.at),
            0.1);
}

TEST(Particles, StayBehindAMovingEmitterUnlessCarried) {
  const std::string fields = R"("emissionRate": 60, "moves": [1, 60, 0])";
  EXPECT_THAT(aliveAt(0.5, fields)[0].at.x, testing::DoubleNear(0.5, 0.5));
  EXPECT_THAT(aliveAt(0.5, fields + R"(, "carry": true)")[0].at.x, testing::DoubleNear(29.5, 0.5));
}

TEST(Particles, AreDrawnAsShapesOrCells) {
  const auto draw = [](const char* look) {
    return drawOnCpu(
        particleScene(fmt::format(R"("x": 50, "y": 50, "emissionRate": 1, "size": [20], {})", look)),
        viewAt(1.6));
  };
  EXPECT_NEAR(inkIn(draw(R"("shape": "CIRCLE")")), 314, 2);
  EXPECT_EQ(pixelAt(draw(R"("shape": "SQUARE")"), 61, 50)[3], 0);
  EXPECT_EQ(pixelAt(draw(R"("shape": "SQUARE", "spin": [0.785])"), 61, 50)[3], 255);
  const Frame cell = draw(R"("symbols": "█▀", "color": ["#102030"])");
  EXPECT_EQ(inkIn(cell), 200);
  EXPECT_EQ(pixelAt(cell, 40, 40), (std::array{16, 32, 48, 255}));
}

TEST(Particles, AreRefusedQuicklyPastTheLimit) {
  EXPECT_THAT([] { estimateCost(particleScene(R"("emissionRate": 1e7, "life": [100])"), viewAt(100)); },
              FailsWith(ErrorCode::OverLimit, "particles: takes the scene over the limit"));
  EXPECT_THAT([] { drawOnCpu(particleScene(R"("x": 1)")); },
              FailsWith(ErrorCode::BadInput, "particles.emissionRate: is required"));
}

}  // namespace
}  // namespace karat::test
