#include "tests/kernel/lanes/gpu_fixture.h"

#include <gmock/gmock.h>

#include <cstdlib>

#include "oracle/scan/measure.h"

// The validation layer leaks what it knows of each pipeline. A Vulkan object that Karat leaks is not hidden
// by this: the layer reports it. The sanitizer looks for this name.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" const char* __lsan_default_suppressions() { return "leak:libVkLayer_khronos_validation"; }

namespace karat::test {

GpuOptions GpuFixture::options() {
  GpuOptions options{.acceptSoftware = true, .checkTallies = talliesAreRight};
  if (!std::getenv("KARAT_TEST_NO_VALIDATION")) {
    options.onValidationMessage = [this](const std::string& message) {
      const std::lock_guard lock(mutex_);
      messages_.push_back(message);
    };
  }
  return options;
}

std::unique_ptr<Renderer> GpuFixture::open(const GpuOptions& options) {
  GpuLane lane = openGpuLane(options);
  if (!lane.renderer) fail(ErrorCode::LaneUnavailable, "{}", lane.probe.detail);
  fmt::print("Vulkan device: {} ({})\n", lane.probe.deviceName, lane.probe.driver);
  return std::move(lane.renderer);
}

void GpuFixture::TearDown() { EXPECT_THAT(messages_, testing::IsEmpty()); }

}  // namespace karat::test
