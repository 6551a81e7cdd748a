#include "kernel/outline/retracing.h"

namespace karat {
namespace {

bool mayRetrace(const Outline& outline, double resolution) {
  const std::vector<Point>& points = outline.points();
  if (points.size() < 3) return !outline.empty() && outline.verbs().back() == Outline::Verb::Close;
  if (std::find(outline.verbs().begin() + 1, outline.verbs().end(), Outline::Verb::Move) !=
      outline.verbs().end()) {
    return true;
  }
  const auto same = [&](Point a, Point b) { return std::abs(a.x - b.x) + std::abs(a.y - b.y) <= resolution; };
  for (size_t i = 2; i < points.size(); ++i) {
    if (same(points[i], points[i - 2]) || (same(points[i - 1], points[0]) && i > 2)) return true;
  }
  return false;
}

}  // namespace

void Retracing::start(const Outline& outline, double resolution) {
  recycle(slots_);
  stepsPerUnit_ = 1 / resolution;
  if (mayRetrace(outline, resolution)) slots_.resize(std::bit_ceil(2 * outline.verbs().size()));
}

std::optional<uint32_t> Retracing::find(uint64_t key, uint32_t number) {
  // A bounded search keeps an outline whose keys crowd together from taking quadratic time.
  constexpr size_t kMostProbes = 64;
  for (size_t probe = 0; probe < kMostProbes; ++probe) {
    Slot& slot = slots_[(key + probe) & (slots_.size() - 1)];
    if (slot.number == 0) {
      slot = {key, number};
      break;
    }
    if (slot.key == key) return slot.number;
  }
  return std::nullopt;
}

}  // namespace karat
