#include "kernel/scene/decor/style.h"

#include "kernel/scene/motion/timeline.h"

namespace karat {

uint32_t requiredInk(const std::string& colour, const Palette& palette) {
  if (colour.empty()) fail(ErrorCode::BadInput, "color: is required");
  return palette.colour("color", colour);
}

uint32_t inkOr(const std::string& colour, uint32_t fallback, const Palette& palette) {
  return colour.empty() ? fallback : palette.colour("color", colour);
}

std::string inkText(uint32_t rgba) { return fmt::format("#{:08x}", rgba); }

void setStop(v1::Stop& stop, double offset, uint32_t rgba) {
  stop.set_offset(offset);
  stop.set_color(inkText(rgba));
}

Glare::Glare(v1::Ground::Kind ground, const Expansion& out) : onLight_(ground == v1::Ground::LIGHT) {
  if (ground != v1::Ground::DETECT || out.scene.background().empty()) return;
  const PremultipliedInk ink = premultipliedInk(out.palette.colour("background", out.scene.background()));
  onLight_ = 0.2126 * ink[0] + 0.7152 * ink[1] + 0.0722 * ink[2] > 140;
}

Recurrence::Recurrence(double start, double duration, double period)
    : start_(checkedCoordinate("start", start)),
      duration_(checkedPositive("duration", duration)),
      period_(period == 0 ? 0 : checkedPositive("period", period)) {}

void Recurrence::forEach(Expansion& out, double instancesEach,
                         const std::function<void(double)>& live) const {
  const double since = out.time - start_;
  const double youngest = period_ == 0 ? since : fractionOf(since / period_) * period_;
  if (youngest < 0 || youngest >= duration_) return;
  const double count = period_ == 0 ? 1 : std::ceil((duration_ - youngest) / period_);
  if (!affordAbout(out, count * std::max(instancesEach, 1.0))) return;
  for (auto older = static_cast<int>(count) - 1; older >= 0; --older)
    live(std::min((youngest + older * period_) / duration_, 1.0));
}

bool affordAbout(Expansion& out, double instances) {
  return out.afford(instances < 1e18 ? static_cast<uint64_t>(instances) : UINT64_MAX);
}

void pinAt(Spot spot, bool inSpace, Expansion& out) {
  out.part().pin = {spot.x, spot.y, spot.z};
  out.part().pin.resize(inSpace ? 3 : 2);
}

}  // namespace karat
