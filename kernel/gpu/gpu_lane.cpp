#include "kernel/gpu/gpu_lane.h"

#include <algorithm>
#include <optional>

#include "kernel/base/allowance.h"
#include "kernel/cpu/cpu_lane.h"
#include "kernel/gpu/admission.h"
#include "kernel/gpu/gpu_renderer.h"

namespace karat {
namespace {

constexpr InkRule kProbeInk{{12, 14, 22, 200}, 60};

GpuLane refusal(GpuProbe probe, GpuStatus status, std::string detail) {
  probe.status = status;
  probe.detail = std::move(detail);
  return {std::move(probe), nullptr};
}

GpuLane admit(const std::shared_ptr<const Instance>& instance, const Candidate& candidate,
              const GpuOptions& options) {
  GpuProbe probe = candidate.description;
  try {
    const auto device = std::make_shared<Device>(instance, candidate, options);
    auto renderer = makeGpuRenderer(device, options);
    for (const auto makeProbe : {admissionProbe, effectProbe, depthProbe}) {
      const DrawList list = makeProbe();
      auto [drawn, tallies] = renderer->drawAndTally(list, kProbeInk, {});
      if (options.fault == GpuFault::WrongPixels) drawn.pixels[drawn.pixels.size() / 2] ^= 1;
      if (!std::ranges::equal(drawn.pixels, CpuLane().draw(list).pixels)) {
        return refusal(
            probe, GpuStatus::FailedAdmission,
            fmt::format("{} drew the admission probe with other pixels than the CPU", probe.deviceName));
      }
      if (tallies && options.checkTallies && !options.checkTallies(drawn.view(), *tallies)) {
        return refusal(
            probe, GpuStatus::FailedAdmission,
            fmt::format("{} scanned the admission probe with other sums than the CPU", probe.deviceName));
      }
    }
    device->stageFault(options);
    probe.status = GpuStatus::Admitted;
    return {probe, std::move(renderer)};
  } catch (const std::runtime_error& error) {
    return refusal(probe, GpuStatus::FailedAdmission,
                   fmt::format("{} could not draw the admission probe: {}", probe.deviceName, error.what()));
  }
}

}  // namespace

GpuLane openGpuLane(const GpuOptions& options) {
  // A device serves many requests, so none pays for it, and none can cut its admission short.
  const AllowanceScope unmetered(nullptr);
  const PFN_vkGetInstanceProcAddr loader = openVulkanLoader(options.fault);
  if (!loader) return refusal({}, GpuStatus::NoLoader, "the Vulkan loader, libvulkan.so.1, is not installed");
  try {
    const auto instance = std::make_shared<const Instance>(loader, options);
    std::optional<GpuLane> firstRefusal;
    const std::vector<Candidate> candidates = instance->candidates();
    for (size_t index = 0; index < candidates.size(); ++index) {
      if (options.device.value_or(index) != index) continue;
      const Candidate& candidate = candidates[index];
      const GpuProbe& device = candidate.description;
      GpuLane lane = device.software && !options.acceptSoftware
                         ? refusal(device, GpuStatus::NoDevice,
                                   fmt::format("{} is software, not a GPU", device.deviceName))
                         : admit(instance, candidate, options);
      if (lane.renderer) {
        // NVIDIA's driver can be loaded only about thirty times in a process, so one instance keeps it
        // loaded.
        if (!device.software) {
          [[maybe_unused]] static const auto* volatile kept = new auto(instance);
        }
        lane.device = index;
        for (size_t other = index + 1; other < candidates.size() && !device.software; ++other) {
          if (candidates[other].rank == candidate.rank) lane.peers.push_back(other);
        }
        return lane;
      }
      if (!firstRefusal) firstRefusal = std::move(lane);
    }
    if (firstRefusal) return std::move(*firstRefusal);
    return refusal({}, GpuStatus::NoDevice, "no device offers Vulkan 1.2 compute with buffer addresses");
  } catch (const vk::SystemError& error) {
    return refusal({}, GpuStatus::NoDevice, fmt::format("Vulkan found no device ({})", error.what()));
  }
}

}  // namespace karat
