#include "server/engine/lanes.h"

#include <algorithm>
#include <limits>

#include "kernel/base/parallel.h"
#include "oracle/scan/measure.h"
#include "server/engine/demand.h"

namespace karat {
namespace {

[[noreturn]] void refuseGpuLane(std::string_view why) {
  fail(ErrorCode::LaneUnavailable, "the GPU lane is unavailable: {}", why);
}

}  // namespace

Lanes::Lanes(const EngineOptions& options)
    : lane_(options.lane),
      costs_(options.costs),
      // Binning takes up to 28 bytes an entry. Under a low limit a crowded frame is drawn in more regions,
      // not refused.
      cpu_(std::min(size_t{1} << 24, options.limits.memoryBytes / 512)),
      gpus_(options.openGpu,
            {.mostIdleHostBytes = shareMemory(options.limits).idleBuffers, .checkTallies = talliesAreRight},
            options.reprobeAfter) {}

v1::Lane Lanes::resolve(v1::Lane wanted) const {
  if (wanted == v1::GPU && lane_ == v1::CPU) refuseGpuLane("the server was started with --lane cpu");
  return wanted == v1::AUTO ? lane_ : wanted;
}

LaneChoice Lanes::settle(v1::Lane wanted, double savingMs) {
  using enum LaneChoice::Action;
  while (true) {
    LaneChoice choice = chooseLane(wanted, gpus_.knowledge(), savingMs, forgoneMs_, costs_);
    if (choice.action == Refuse) refuseGpuLane(choice.detail);
    if (choice.action == DrawOnCpu || choice.action == DrawOnGpu) return choice;
    gpus_.openFirst(choice.action == OpenAnyDevice);
  }
}

void Lanes::prepare(v1::Lane wanted) {
  const LaneChoice choice = settle(resolve(wanted), std::numeric_limits<double>::infinity());
  if (choice.action == LaneChoice::Action::DrawOnGpu) gpus_.openPeers();
}

DrawnFrame Lanes::draw(const DrawList& list, v1::Lane wanted, const std::optional<InkRule>& rule,
                       const Cancellation& cancellation) {
  const v1::Lane lane = resolve(wanted);
  const double savingMs = costs_.gpuSavingMs(workOf(list), threadCount());
  LaneChoice choice = settle(lane, savingMs);
  if (choice.reason == v1::SMALL_JOB && savingMs > 0) forgoneMs_ += savingMs;

  if (choice.action == LaneChoice::Action::DrawOnGpu) {
    try {
      return {gpus_.draw(list, rule, cancellation), v1::GPU, choice.reason, std::move(choice.detail)};
    } catch (const GpuError& error) {
      if (lane == v1::GPU) refuseGpuLane(error.what());
      choice.reason =
          error.cause() == GpuError::Cause::DeviceLost ? v1::DEVICE_LOST : v1::OUT_OF_DEVICE_MEMORY;
      choice.detail = error.what();
    }
  }
  return {cpu_.drawAndTally(list, rule, cancellation), v1::CPU, choice.reason, std::move(choice.detail)};
}

void Lanes::describe(v1::InfoReply& info, bool opensSoftware) {
  info.add_lanes(v1::CPU);
  try {
    const GpuKnowledge known = gpus_.knowledge();
    const bool onlySeen = !opensSoftware && known.probe && known.probe->software && !known.softwareTried;
    if (!onlySeen) prepare(v1::GPU);
    info.add_lanes(v1::GPU);
    for (const GpuProbe& probe : onlySeen ? std::vector{*known.probe} : gpus_.working()) {
      v1::InfoReply::Device& device = *info.add_devices();
      device.set_name(probe.deviceName);
      device.set_driver(probe.driver);
      device.set_software(probe.software);
    }
  } catch (const Error& error) {
    info.set_gpu_problem(error.what());
  }
}

}  // namespace karat
