// An Engine with several GPUs, which come and go. They are stand-ins that draw on the CPU.
#include <atomic>
#include <future>

#include "kernel/cpu/cpu_lane.h"
#include "server/engine/admission.h"
#include "server/engine/engine.h"
#include "tests/support/errors.h"
#include "tests/support/requests.h"
#include "tests/support/waiting.h"

namespace karat {
namespace {

using namespace std::chrono_literals;
using test::eventually;

struct StandInDevice {
  std::atomic<bool> broken = false;
  std::atomic<bool> paused = false;
  std::atomic<int> probes = 0;
  std::atomic<int> frames = 0;  // that it has been given
};

class StandInRenderer final : public Renderer {
 public:
  explicit StandInRenderer(StandInDevice& device) : device_(device) {}

  std::unique_ptr<PendingFrame> submit(const DrawList& list, const Cancellation& cancellation) override {
    ++device_.frames;
    EXPECT_TRUE(eventually([&] { return !device_.paused; }));
    if (device_.broken) throw GpuError(GpuError::Cause::DeviceLost, "the GPU was lost");
    return cpu_.submit(list, cancellation);
  }

 private:
  StandInDevice& device_;
  CpuLane cpu_;
};

class TwoGpus : public testing::Test {
 protected:
  GpuLane open(const GpuOptions& options) {
    const size_t index = options.device.value_or(0);
    ++devices_[index].probes;
    if (devices_[index].broken) return {{.status = GpuStatus::FailedAdmission}};
    return {{.status = GpuStatus::Admitted, .deviceName = fmt::format("GPU {}", index)},
            std::make_unique<StandInRenderer>(devices_[index]),
            index,
            std::vector<size_t>(1 - index, 1)};
  }

  v1::RenderReply render() { return engine_.render(test::discsRequest(70, 50)).reply; }

  std::array<StandInDevice, 2> devices_;
  // The CPU is said to be slow, so that AUTO wants a device.
  Engine engine_{{.limits = {.threads = 1},
                  .costs = {.cpuNsPerFramePixel = 1e9},
                  .reprobeAfter = 1ms,
                  .openGpu = [this](const GpuOptions& options) { return open(options); }}};
};

TEST_F(TwoGpus, AServerOfOneThreadKeepsSeveralFramesInFlightOnEach) {
  engine_.warmUp();
  EXPECT_EQ(engine_.info().devices_size(), 2);
  for (StandInDevice& device : devices_) device.paused = true;
  Admission& admission = engine_.admission();
  std::vector<std::future<void>> calls(6);
  for (auto& call : calls) {
    call = std::async(std::launch::async, [&] {
      admission.run(admission.admit(), [&] {
        Ticket::expect({.seconds = 1});
        EXPECT_EQ(render().lane(), v1::GPU);
      });
    });
  }
  EXPECT_TRUE(eventually([&] { return devices_[0].frames == 3 && devices_[1].frames == 3; }));
  for (StandInDevice& device : devices_) device.paused = false;
  for (auto& call : calls) call.get();
}

TEST_F(TwoGpus, OneCommandOpensTheSecondOnlyWhenItNeedsIt) {
  for (int frame = 0; frame < 3; ++frame) EXPECT_EQ(render().lane(), v1::GPU);
  EXPECT_EQ(devices_[1].probes, 0);
  devices_[0].broken = true;
  EXPECT_EQ(render().lane_reason(), v1::DEVICE_LOST);
  EXPECT_TRUE(eventually([&] { return render().lane() == v1::GPU; }));
  EXPECT_EQ(devices_[1].frames, 1);
}

TEST_F(TwoGpus, AutoUsesTheCpuUntilALostDevicePassesItsProbeAgain) {
  engine_.warmUp();
  const std::string digest = render().digest();
  for (StandInDevice& device : devices_) device.broken = true;
  EXPECT_TRUE(eventually([&] {
    const v1::RenderReply reply = render();
    EXPECT_EQ(reply.lane(), v1::CPU);
    EXPECT_EQ(reply.lane_reason(), v1::DEVICE_LOST);
    EXPECT_EQ(reply.digest(), digest);
    return devices_[0].probes > 3 && devices_[1].probes > 3;
  }));
  EXPECT_EQ(engine_.hardwareGpus(), 0);

  devices_[1].broken = false;
  EXPECT_TRUE(eventually([&] { return engine_.hardwareGpus() == 1; }));
  EXPECT_EQ(render().lane(), v1::GPU);
}

}  // namespace
}  // namespace karat
