// A Vulkan lane for a test: a real GPU where there is one, and otherwise Mesa's lavapipe.
#pragma once

#include <gtest/gtest.h>

#include <mutex>

#include "kernel/gpu/gpu_lane.h"

namespace karat::test {

// The test fails if the validation layer says anything. Set KARAT_TEST_NO_VALIDATION on a host without it.
class GpuFixture : public testing::Test {
 protected:
  GpuOptions options();
  // Throws if no device is admitted: a test that cannot reach Vulkan must not pass.
  static std::unique_ptr<Renderer> open(const GpuOptions& options);
  void TearDown() override;

 private:
  std::mutex mutex_;
  std::vector<std::string> messages_;
};

}  // namespace karat::test
