#include "server/engine/gpus.h"

#include <algorithm>

#include "kernel/base/allowance.h"

namespace karat {

void Gpus::openFirst(bool acceptSoftware) {
  const std::lock_guard onlyOpener(opening_);
  {
    const std::lock_guard lock(mutex_);
    if (!slots_.empty() || (acceptSoftware ? first_.softwareTried : first_.probe.has_value())) return;
  }
  GpuOptions options = options_;
  options.acceptSoftware = acceptSoftware;
  GpuLane lane = opener_(options);

  const std::lock_guard lock(mutex_);
  first_ = {lane.probe, acceptSoftware};
  if (!lane.renderer) return;
  slots_.push_back(
      {.device = lane.device, .probe = lane.probe, .renderer = std::move(lane.renderer), .tried = true});
  for (const size_t peer : lane.peers) slots_.push_back({.device = peer});
}

void Gpus::openPeers() {
  while (true) {
    std::unique_lock lock(mutex_);
    const auto untried = std::ranges::find(slots_, false, &Slot::tried);
    if (untried == slots_.end()) return;
    untried->tried = true;
    untried->due = Clock::time_point::max();
    Slot& slot = *untried;
    lock.unlock();
    probe(slot);
  }
}

void Gpus::probe(Slot& slot) {
  GpuOptions options = options_;
  options.device = slot.device;
  options.acceptSoftware = slot.probe.software;
  GpuLane lane;
  try {
    const std::lock_guard onlyOpener(opening_);
    lane = opener_(options);
  } catch (const std::exception&) {
    // Such as want of memory. It is one more failed probe.
  }
  const std::lock_guard lock(mutex_);
  if (!lane.renderer) return setBack(slot);
  slot.probe = std::move(lane.probe);
  slot.renderer = std::move(lane.renderer);
}

void Gpus::setBack(Slot& slot) const {
  constexpr int kMostDoublings = 6;
  slot.due = Clock::now() + reprobeAfter_ * (1 << std::min(slot.setbacks++, kMostDoublings));
}

void Gpus::startDueProbe() {
  if (probing_ || slots_.empty()) return;
  Slot& slot = *std::ranges::min_element(slots_, {}, &Slot::due);
  if (slot.due == Clock::time_point::max() || slot.due > Clock::now()) return;
  const AllowanceScope unmetered(nullptr);
  prober_ = std::jthread([this, &slot] {
    probe(slot);
    const std::lock_guard lock(mutex_);
    probing_ = false;
  });
  probing_ = true;
  slot.tried = true;
  slot.due = Clock::time_point::max();
}

GpuKnowledge Gpus::knowledge() {
  const std::lock_guard lock(mutex_);
  startDueProbe();
  GpuKnowledge known = first_;
  known.lost =
      !slots_.empty() && std::ranges::all_of(slots_, [](const Slot& slot) { return !slot.renderer; });
  return known;
}

std::vector<GpuProbe> Gpus::working() {
  const std::lock_guard lock(mutex_);
  startDueProbe();
  std::vector<GpuProbe> probes;
  for (const Slot& slot : slots_) {
    if (slot.renderer) probes.push_back(slot.probe);
  }
  return probes;
}

int Gpus::hardwareCount() {
  return static_cast<int>(std::ranges::count(working(), false, &GpuProbe::software));
}

TalliedFrame Gpus::draw(const DrawList& list, const std::optional<InkRule>& rule,
                        const Cancellation& cancellation) {
  // Before the lock, because the last owner of a lost device waits for it.
  std::shared_ptr<Renderer> renderer;
  std::unique_lock lock(mutex_);
  const auto chosen = std::ranges::min_element(
      slots_, {}, [](const Slot& each) { return each.renderer ? each.frames : INT32_MAX; });
  if (chosen == slots_.end() || !chosen->renderer)
    throw GpuError(GpuError::Cause::DeviceLost, "the GPU was lost");
  Slot& slot = *chosen;
  renderer = slot.renderer;
  const auto callPeers = [&] {
    for (Slot& peer : slots_) {
      if (!peer.tried) peer.due = Clock::now();
    }
  };
  if (slot.frames++ > 0) callPeers();
  lock.unlock();

  try {
    TalliedFrame frame = renderer->drawAndTally(list, rule, cancellation);
    lock.lock();
    --slot.frames;
    if (slot.renderer == renderer) slot.setbacks = 0;
    return frame;
  } catch (const GpuError& error) {
    lock.lock();
    --slot.frames;
    if (error.cause() == GpuError::Cause::DeviceLost && slot.renderer == renderer) {
      slot.renderer.reset();
      setBack(slot);
      callPeers();
    }
    throw;
  } catch (...) {
    lock.lock();
    --slot.frames;
    throw;
  }
}

}  // namespace karat
