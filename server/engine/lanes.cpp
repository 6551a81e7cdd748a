#include "server/engine/lanes.h"

#include <limits>

#include "kernel/base/parallel.h"
#include "server/engine/demand.h"

namespace karat {
namespace {

[[noreturn]] void refuseGpuLane(std::string_view why) {
  fail(ErrorCode::LaneUnavailable, "the GPU lane is unavailable: {}", why);
}

}  // namespace

v1::Lane Lanes::resolve(v1::Lane wanted) const {
  if (wanted == v1::GPU && options_.lane == v1::CPU) refuseGpuLane("the server was started with --lane cpu");
  return wanted == v1::AUTO ? options_.lane : wanted;
}

Lanes::Gpu Lanes::currentGpu() {
  const std::lock_guard lock(gpuMutex_);
  return gpu_;
}

void Lanes::open(bool acceptSoftware) {
  const std::lock_guard onlyOpener(opening_);
  const Gpu before = currentGpu();
  const bool alreadyTried = acceptSoftware ? before.known.softwareTried : before.known.probe.has_value();
  if (alreadyTried || before.renderer) return;

  GpuLane lane = options_.openGpu({.acceptSoftware = acceptSoftware});
  const std::lock_guard lock(gpuMutex_);
  gpu_.known.probe = std::move(lane.probe);
  gpu_.known.softwareTried = acceptSoftware;
  gpu_.renderer = std::move(lane.renderer);
}

void Lanes::forgetLostGpu() {
  const std::lock_guard lock(gpuMutex_);
  gpu_.known.lost = true;
  gpu_.renderer.reset();
}

std::pair<LaneChoice, Lanes::Gpu> Lanes::settle(v1::Lane wanted, double savingMs) {
  using enum LaneChoice::Action;
  while (true) {
    Gpu gpu = currentGpu();
    LaneChoice choice = chooseLane(wanted, gpu.known, savingMs, forgoneMs_, options_.costs);
    if (choice.action == Refuse) refuseGpuLane(choice.detail);
    if (choice.action == DrawOnCpu || choice.action == DrawOnGpu) return {std::move(choice), std::move(gpu)};
    open(choice.action == OpenAnyDevice);
  }
}

void Lanes::prepare(v1::Lane wanted) { settle(resolve(wanted), std::numeric_limits<double>::infinity()); }

DrawnFrame Lanes::draw(const DrawList& list, v1::Lane wanted, const Cancellation& cancellation) {
  const v1::Lane lane = resolve(wanted);
  const double savingMs = options_.costs.gpuSavingMs(workOf(list), threadCount());
  auto [choice, gpu] = settle(lane, savingMs);
  if (choice.reason == v1::SMALL_JOB && savingMs > 0) forgoneMs_ += savingMs;

  if (choice.action == LaneChoice::Action::DrawOnGpu) {
    try {
      return {gpu.renderer->draw(list, cancellation), v1::GPU, choice.reason, std::move(choice.detail)};
    } catch (const GpuError& error) {
      const bool lost = error.cause() == GpuError::Cause::DeviceLost;
      if (lost) forgetLostGpu();
      if (lane == v1::GPU) refuseGpuLane(error.what());
      choice.reason = lost ? v1::DEVICE_LOST : v1::OUT_OF_DEVICE_MEMORY;
      choice.detail = error.what();
    }
  }
  return {cpu_.draw(list, cancellation), v1::CPU, choice.reason, std::move(choice.detail)};
}

int Lanes::hardwareGpus() {
  const Gpu gpu = currentGpu();
  return gpu.renderer && gpu.known.probe && !gpu.known.probe->software ? 1 : 0;
}

void Lanes::describe(v1::InfoReply& info) {
  info.add_lanes(v1::CPU);
  try {
    const std::optional<GpuProbe> probe = settle(resolve(v1::GPU), 0).second.known.probe;
    if (!probe) return;
    info.add_lanes(v1::GPU);
    v1::InfoReply::Device& device = *info.add_devices();
    device.set_name(probe->deviceName);
    device.set_driver(probe->driver);
    device.set_software(probe->software);
  } catch (const Error& error) {
    info.set_gpu_problem(error.what());
  }
}

}  // namespace karat
