// The promise: one scene, one digest, whatever draws it.
#include <cmath>
#include <set>

#include "kernel/base/parallel.h"
#include "kernel/base/simd.h"
#include "kernel/cpu/cpu_lane.h"
#include "kernel/draw/digest.h"
#include "kernel/message/read.h"
#include "kernel/scene/lower.h"
#include "tests/kernel/cells/random_cells.h"
#include "tests/kernel/lanes/gpu_fixture.h"
#include "tests/support/files.h"
#include "tests/support/random_decor.h"
#include "tests/support/random_look.h"
#include "tests/support/random_world.h"
#include "tests/support/scenes.h"

namespace karat::test {
namespace {

// A real GPU has time for many more scenes than lavapipe.
uint64_t seedCount(uint64_t usual) {
  const char* count = std::getenv("KARAT_TEST_SEEDS");
  return count ? std::stoull(count) : usual;
}

class Parity : public GpuFixture {
 protected:
  void SetUp() override { gpu_ = open(options()); }
  void TearDown() override {
    gpu_.reset();
    GpuFixture::TearDown();
  }

  std::string expectOneDigest(const v1::Scene& scene, const v1::View& view = {}) {
    std::string onGpu = digest(gpu_->draw(lower(scene, view)).view());
    for (const std::string& instructionSet : availableInstructionSets()) {
      capInstructionSet(instructionSet);
      for (Workers& workers : workers_) {
        workers.run([&] {
          EXPECT_EQ(digest(drawOnCpu(scene, view).view()), onGpu)
              << instructionSet << ", threads: " << workers.count();
        });
      }
    }
    capInstructionSet("");
    return onGpu;
  }

  // More than `percent` of the seeds must give a picture of their own.
  void expectParityOfSeeds(uint64_t usualCount, uint64_t percent,
                           const std::function<v1::Scene(uint64_t, v1::View&)>& make) {
    std::set<std::string> digests;
    for (uint64_t seed = 0; seed < seedCount(usualCount); ++seed) {
      SCOPED_TRACE(testing::Message() << "seed " << seed);
      v1::View view;
      const v1::Scene scene = make(seed, view);
      try {
        digests.insert(expectOneDigest(scene, view));
      } catch (const Error& error) {
        // Now and then nested transforms all but flatten a blurred group, which passes the limit on a canvas.
        if (error.code() != ErrorCode::OverLimit) throw;
      }
    }
    EXPECT_GT(digests.size(), seedCount(usualCount) * percent / 100);
  }

 private:
  std::unique_ptr<Renderer> gpu_;
  std::array<Workers, 3> workers_{Workers(1), Workers(2), Workers(7)};
};

TEST_F(Parity, HoldsForRandomScenes) {
  std::set<std::string> digests;
  for (uint64_t seed = 0; seed < seedCount(150); ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    v1::View view;
    view.set_scale(seed % 10 == 0 ? 4.3 : 1);
    digests.insert(expectOneDigest(randomScene(seed), view));
  }
  EXPECT_GT(digests.size(), 140U);
}

TEST_F(Parity, HoldsForRandomOverlays) {
  expectParityOfSeeds(120, 92, [](uint64_t seed, v1::View& view) {
    view.set_scale(seed % 20 == 0 ? 2.3 : 1);
    return randomOverlayScene(seed);
  });
}

TEST_F(Parity, HoldsForHdrPostChainsAndDeepFormats) {
  expectParityOfSeeds(80, 90, [](uint64_t seed, v1::View& view) {
    v1::Scene scene = seed % 2 == 0 ? randomScene(seed) : randomOverlayScene(seed);
    view = giveRandomLook(scene, seed);
    return scene;
  });
}

TEST_F(Parity, HoldsForCellsParticlesAndTextures) {
  expectParityOfSeeds(56, 90, [](uint64_t seed, v1::View& view) {
    v1::Scene scene = seed % 2 == 0 ? randomCellScene(seed) : randomTextureScene(seed);
    if (seed % 5 == 0) view = giveRandomLook(scene, seed);
    view.set_time(0.1 * static_cast<double>(seed % 9));
    return scene;
  });
  v1::Scene screen = fullTerminalScene(1);
  screen.set_width(301);
  screen.set_height(150);
  expectOneDigest(screen);
}

TEST_F(Parity, HoldsUnderCameras) {
  expectParityOfSeeds(80, 85, [](uint64_t seed, v1::View& view) {
    v1::Scene scene = randomWorld(seed);
    if (seed % 4 == 1) view = giveRandomLook(scene, seed);
    return scene;
  });
}

TEST_F(Parity, HoldsBesideALabelBetweenTwoRunsOfDepth) {
  expectOneDigest(sceneFromJson(R"({"width": 64, "height": 40, "cameras": {"eye": {"flat": {}}}, "layers": [
      {"camera": "eye", "kind": "MAP_3D", "items": [{"labels": {"text": ["Quay"], "anchors": [-21, 2], "color": ["red"]}}]},
      {"items": [{"quads": {"centers": [32, 20], "radius": [40], "color": ["#00f8"]}}]},
      {"camera": "eye", "items": [{"points3d": {"centers": [0, 0, 0], "radius": [40], "color": ["#0f04"]}}]}]})"));
}

TEST_F(Parity, HoldsForDecorationsInMotion) {
  expectParityOfSeeds(40, 85, [](uint64_t seed, v1::View& view) {
    view.set_time(0.1 * static_cast<double>(seed % 20));
    return randomDecorScene(seed);
  });
}

TEST_F(Parity, HoldsForTheEdgesOfVastShapes) {
  Dice dice(3);
  for (int i = 0; i < 100; ++i) {
    const v1::Scene scene =
        largeShapeScene(dice, std::pow(10, dice.between(3, 9)), dice.pick({0.0, 0.01, 0.75, 900.0}));
    SCOPED_TRACE(scene.ShortDebugString());
    expectOneDigest(scene);
  }
}

TEST_F(Parity, HoldsForTheSampleScenes) {
  KARAT_SKIP_WITHOUT_DATA();
  int scenes = 0;
  for (const auto& entry : std::filesystem::directory_iterator(dataFolder() / "scenes")) {
    if (!isMessageFile(entry.path())) continue;
    SCOPED_TRACE(entry.path());
    fmt::print("{} {}\n", expectOneDigest(loadScene(entry.path())), entry.path().filename().string());
    ++scenes;
  }
  EXPECT_GT(scenes, 0);
}

class WorkloadParity : public Parity, public testing::WithParamInterface<std::string> {};

TEST_P(WorkloadParity, Holds) { expectOneDigest(workload(GetParam(), 1)); }

INSTANTIATE_TEST_SUITE_P(All, WorkloadParity, testing::ValuesIn(workloadNames()),
                         [](const auto& test) { return test.param; });

TEST(CpuLane, GivesTheSamePixelsWhenThreadsShareACrowdedTile) {
  Workers one(1);
  Workers many(12);
  for (uint64_t seed = 0; seed < 30; ++seed) {
    const std::array makers{randomOverlayScene, randomWorld, randomCellScene};
    v1::Scene scene = makers[seed % makers.size()](seed);
    const v1::View view = seed % 2 == 0 ? v1::View() : giveRandomLook(scene, seed);
    // Specks that leave the rest of the tile to be seen, and that stay in one tile of a supersampled frame.
    v1::Quads& crowd = *scene.add_layers()->add_items()->mutable_quads();
    crowd.add_radius(0.2);
    crowd.add_rgba(0xff800001);
    Dice dice(seed);
    for (int i = 0; i < 2 * 9000; ++i) crowd.add_centers(dice.between(1, 3));

    std::array<std::string, 2> digests;
    one.run([&] { digests[0] = digest(drawOnCpu(scene, view).view()); });
    many.run([&] { digests[1] = digest(drawOnCpu(scene, view).view()); });
    EXPECT_EQ(digests[0], digests[1]) << "seed " << seed;
  }
}

TEST(CpuLane, GivesTheSamePixelsARegionAtATime) {
  for (uint64_t seed = 0; seed < 40; ++seed) {
    const DrawList list = lower(randomOverlayScene(seed), {});
    EXPECT_EQ(digest(CpuLane(20).draw(list).view()), digest(CpuLane().draw(list).view())) << "seed " << seed;
  }
}

}  // namespace
}  // namespace karat::test
