// The Engine on a real Vulkan device, with each of its faults injected.
#include <atomic>
#include <set>

#include "kernel/base/parallel.h"
#include "server/engine/engine.h"
#include "tests/support/errors.h"
#include "tests/support/requests.h"
#include "tests/support/waiting.h"

namespace karat {
namespace {

using test::FailsWith;

class StagedGpu : public testing::Test {
 protected:
  // Software Vulkan stands in for hardware, and the CPU is said to be slow, so that AUTO wants the device.
  EngineOptions eagerOptions(GpuFault fault) {
    return {.costs = {.cpuNsPerFramePixel = 1e9},
            .reprobeAfter = std::chrono::hours(1),
            .openGpu = [this, fault](GpuOptions options) {
              ++opened_;
              options.acceptSoftware = true;
              options.fault = fault;
              GpuLane lane = openGpuLane(options);
              lane.probe.software = false;
              return lane;
            }};
  }

  static v1::RenderReply renderOn(Engine& engine, v1::Lane lane) {
    v1::RenderRequest request = test::discsRequest(70, 50);
    request.set_lane(lane);
    return engine.render(request).reply;
  }

  std::atomic<int> opened_ = 0;
};

TEST_F(StagedGpu, AutoDrawsOnAHealthyDeviceThatIsOpenedOnce) {
  Engine engine(eagerOptions(GpuFault::None));
  const std::string digest = renderOn(engine, v1::CPU).digest();
  EXPECT_EQ(opened_, 0);
  Workers(4).run([&] {
    parallelFor(8, 1, [&](size_t, size_t) {
      const v1::RenderReply reply = renderOn(engine, v1::AUTO);
      EXPECT_EQ(reply.lane(), v1::GPU);
      EXPECT_EQ(reply.lane_reason(), v1::FASTER);
      EXPECT_EQ(reply.digest(), digest);
    });
  });
  EXPECT_EQ(opened_, 1);
}

TEST_F(StagedGpu, BothLanesGiveTheSameScanWithAnyOptions) {
  Engine engine(eagerOptions(GpuFault::None));
  std::array<v1::ScanOptions, 4> options;
  options[1].set_threshold(200);
  options[2].set_background("#40608080");
  options[3].mutable_region()->set_width(40);
  options[3].mutable_region()->set_height(30);
  std::set<std::string> reports;
  for (const v1::ScanOptions& each : options) {
    v1::RenderRequest request = test::discsRequest(70, 50);
    *request.mutable_scan() = each;
    const auto reportOf = [&](v1::Lane lane) {
      request.set_lane(lane);
      return engine.render(request).reply.scan().SerializeAsString();
    };
    EXPECT_EQ(*reports.insert(reportOf(v1::CPU)).first, reportOf(v1::GPU));
  }
  EXPECT_EQ(reports.size(), options.size());
}

TEST_F(StagedGpu, ASmallJobOpensNoDeviceButAServerDoes) {
  EngineOptions options = eagerOptions(GpuFault::NoDevice);
  options.costs = {};
  Engine engine(options);
  EXPECT_EQ(renderOn(engine, v1::AUTO).lane_reason(), v1::SMALL_JOB);
  EXPECT_EQ(opened_, 0);
  engine.warmUp();
  EXPECT_EQ(renderOn(engine, v1::AUTO).lane_reason(), v1::NO_DEVICE);
  EXPECT_EQ(opened_, 1);
}

TEST_F(StagedGpu, ManySmallJobsEndByOpeningADevice) {
  EngineOptions options = eagerOptions(GpuFault::NoDevice);
  // Each frame would save 1 ms.
  options.costs = {0, 0, 0, 0, 0, -1, 0, 0, 0, 3.5};
  Engine engine(options);
  for (int frame = 0; frame < 3; ++frame) renderOn(engine, v1::AUTO);
  EXPECT_EQ(opened_, 0);
  renderOn(engine, v1::AUTO);
  EXPECT_EQ(opened_, 1);
}

TEST_F(StagedGpu, AutoPassesOverSoftwareVulkanThatIsAlreadyOpen) {
  EngineOptions options = eagerOptions(GpuFault::None);
  options.openGpu = [](const GpuOptions& gpuOptions) {
    GpuLane lane = openGpuLane(gpuOptions);
    lane.probe.software = true;
    return lane;
  };
  Engine engine(options);
  EXPECT_EQ(renderOn(engine, v1::GPU).lane(), v1::GPU);
  EXPECT_EQ(renderOn(engine, v1::AUTO).lane_reason(), v1::SOFTWARE_DEVICE);
}

TEST(SoftwareVulkan, AServerListsItWithoutOpeningIt) {
  Engine engine({.openGpu = [](const GpuOptions& options) {
    EXPECT_FALSE(options.acceptSoftware);
    return GpuLane{{.status = GpuStatus::NoDevice, .deviceName = "lavapipe", .software = true}};
  }});
  engine.warmUp();
  engine.admission();
  const v1::InfoReply info = engine.info();
  EXPECT_THAT(info.lanes(), testing::ElementsAre(v1::CPU, v1::GPU));
  ASSERT_EQ(info.devices_size(), 1);
  EXPECT_TRUE(info.devices(0).software());
}

TEST_F(StagedGpu, AnEngineHeldToTheCpuNeverOpensVulkan) {
  EngineOptions options = eagerOptions(GpuFault::None);
  options.lane = v1::CPU;
  Engine engine(options);
  engine.warmUp();
  EXPECT_EQ(renderOn(engine, v1::AUTO).lane(), v1::CPU);
  EXPECT_THAT([&] { renderOn(engine, v1::GPU); }, FailsWith(ErrorCode::LaneUnavailable, "--lane cpu"));
  EXPECT_THAT(engine.info().lanes(), testing::ElementsAre(v1::CPU));
  EXPECT_EQ(opened_, 0);
}

TEST_F(StagedGpu, AnEngineHeldToTheGpuDoesNotStartWithoutOne) {
  EngineOptions options = eagerOptions(GpuFault::NoLoader);
  options.lane = v1::GPU;
  EXPECT_THAT([&] { Engine(options).warmUp(); }, FailsWith(ErrorCode::LaneUnavailable, "GPU lane"));
}

TEST_F(StagedGpu, AfterAHangAutoFinishesOnTheCpuAndTheDeviceIsProbedAgain) {
  EngineOptions options = eagerOptions(GpuFault::None);
  options.reprobeAfter = std::chrono::milliseconds(1);
  options.openGpu = [&, healthy = options.openGpu,
                     hanging = eagerOptions(GpuFault::Hung).openGpu](GpuOptions gpu) {
    if (opened_ > 0) return healthy(gpu);
    gpu.hangLimit = std::chrono::milliseconds(300);
    return hanging(gpu);
  };
  Engine engine(options);
  const v1::RenderReply rescued = renderOn(engine, v1::AUTO);
  EXPECT_EQ(rescued.lane(), v1::CPU);
  EXPECT_EQ(rescued.lane_reason(), v1::DEVICE_LOST);
  EXPECT_THAT(rescued.lane_detail(), testing::HasSubstr("hung"));
  ASSERT_TRUE(test::eventually([&] { return engine.hardwareGpus() == 1; }));
  const v1::RenderReply again = renderOn(engine, v1::AUTO);
  EXPECT_EQ(again.lane(), v1::GPU);
  EXPECT_EQ(again.digest(), rescued.digest());
}

struct StagedFault {
  GpuFault fault;
  v1::LaneReason reason;

  friend std::ostream& operator<<(std::ostream& out, const StagedFault& staged) {
    return out << v1::LaneReason_Name(staged.reason);
  }
};

class FaultyGpu : public StagedGpu, public testing::WithParamInterface<StagedFault> {};

TEST_P(FaultyGpu, AutoGivesTheSamePixelsFromTheCpuAndSaysWhy) {
  Engine engine(eagerOptions(GetParam().fault));
  const v1::RenderReply expected = renderOn(engine, v1::CPU);
  for (int request = 0; request < 2; ++request) {
    const v1::RenderReply reply = renderOn(engine, v1::AUTO);
    EXPECT_EQ(reply.lane(), v1::CPU);
    EXPECT_EQ(reply.lane_reason(), GetParam().reason);
    EXPECT_NE(reply.lane_detail(), "");
    EXPECT_EQ(reply.digest(), expected.digest());
    EXPECT_EQ(reply.png(), expected.png());
  }
  EXPECT_EQ(opened_, 1);
}

TEST_P(FaultyGpu, DemandingTheGpuIsAnError) {
  Engine engine(eagerOptions(GetParam().fault));
  for (int request = 0; request < 2; ++request) {
    EXPECT_THAT([&] { renderOn(engine, v1::GPU); }, FailsWith(ErrorCode::LaneUnavailable, "GPU lane"));
  }
  EXPECT_EQ(opened_, 1);
}

INSTANTIATE_TEST_SUITE_P(Each, FaultyGpu,
                         testing::Values(StagedFault{GpuFault::NoLoader, v1::NO_LOADER},
                                         StagedFault{GpuFault::NoDevice, v1::NO_DEVICE},
                                         StagedFault{GpuFault::WrongPixels, v1::FAILED_ADMISSION},
                                         StagedFault{GpuFault::DeviceLost, v1::DEVICE_LOST},
                                         StagedFault{GpuFault::OutOfMemory, v1::OUT_OF_DEVICE_MEMORY}));

}  // namespace
}  // namespace karat
