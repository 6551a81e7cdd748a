// Finds the point that runs aim at: the crossing of two of them that most others agree with, refined by least
// squares. The pairs are fixed and the arithmetic is exactly rounded, so every machine finds the same point.
#include <algorithm>
#include <array>

#include "oracle/scan/runs.h"

namespace karat {
namespace {

constexpr size_t kTriedPairs = 64;
constexpr float kLeastCrossingSine = 0.1F;
constexpr size_t kLeastAgreeing = 9;
constexpr size_t kMostLinesPerAgreeing = 4;

// How far from a point a line may pass and still aim at it. Its direction is known to about three degrees.
float aimTolerance(const CellLine& line, float x, float y) { return 2 + 0.05F * std::abs(line.along(x, y)); }

bool aimsAt(const CellLine& line, float x, float y) {
  return std::abs(line.across(x, y)) <= aimTolerance(line, x, y);
}

struct AimedPoint {
  float x = 0;
  float y = 0;
  size_t agreeing = 0;
};

AimedPoint pollLines(std::span<const CellLine> lines, float x, float y) {
  uint32_t agreeing = 0;
  for (const CellLine& line : lines) agreeing += aimsAt(line, x, y) ? 1 : 0;
  return {x, y, agreeing};
}

AimedPoint bestCrossing(std::span<const CellLine> lines) {
  AimedPoint best;
  uint32_t state = 1;
  const auto anyLine = [&]() -> const CellLine& {
    state = state * 1664525 + 1013904223;
    return lines[(state >> 16) * lines.size() >> 16];
  };
  // Many pairs are parallel, and cost next to nothing.
  for (size_t drawn = 0, tried = 0; drawn < 8 * kTriedPairs && tried < kTriedPairs; ++drawn) {
    const CellLine& first = anyLine();
    const CellLine& second = anyLine();
    const float sine = first.sineTo(second);
    if (std::abs(sine) < kLeastCrossingSine) continue;
    ++tried;
    const float reach = second.across(first.x, first.y) / sine;
    const AimedPoint point =
        pollLines(lines, first.x + reach * first.directionX, first.y + reach * first.directionY);
    if (point.agreeing > best.agreeing) best = point;
    if (10 * best.agreeing >= 9 * lines.size()) break;
  }
  return best;
}

// One Gauss-Newton step on each agreeing line's miss, as a share of its tolerance.
AimedPoint refined(std::span<const CellLine> lines, const AimedPoint& point) {
  double xx = 0, xy = 0, yy = 0, towardX = 0, towardY = 0;
  for (const CellLine& line : lines) {
    if (!aimsAt(line, point.x, point.y)) continue;
    const double weight = 1 / aimTolerance(line, point.x, point.y);
    const double normalX = -line.directionY * weight;
    const double normalY = line.directionX * weight;
    const double miss = line.across(point.x, point.y) * weight;
    xx += normalX * normalX;
    xy += normalX * normalY;
    yy += normalY * normalY;
    towardX -= normalX * miss;
    towardY -= normalY * miss;
  }
  const double determinant = xx * yy - xy * xy;
  if (determinant <= 1e-6 * (xx + yy) * (xx + yy)) return point;
  return pollLines(lines, static_cast<float>(point.x + (yy * towardX - xy * towardY) / determinant),
                   static_cast<float>(point.y + (xx * towardY - xy * towardX) / determinant));
}

// Any two lines cross somewhere, so it takes a third to converge.
bool hasThreeDirections(std::span<const CellLine> lines, const AimedPoint& point) {
  constexpr float kLeastDistance = 20;
  constexpr float kLeastSineApart = 0.13F;
  constexpr int kLeastCellsEach = 2;
  struct Bearing {
    float x, y;
    int cells;
  };
  std::vector<Bearing> bearings;
  for (const CellLine& line : lines) {
    const float distance = std::abs(line.along(point.x, point.y));
    if (distance < kLeastDistance || !aimsAt(line, point.x, point.y)) continue;
    const Bearing bearing{(line.x - point.x) / distance, (line.y - point.y) / distance, 1};
    const auto same = std::ranges::find_if(bearings, [&](const Bearing& other) {
      return std::abs(bearing.x * other.y - bearing.y * other.x) < kLeastSineApart;
    });
    if (same == bearings.end()) {
      bearings.push_back(bearing);
    } else {
      ++same->cells;
    }
  }
  return std::ranges::count_if(bearings, [](const Bearing& each) { return each.cells >= kLeastCellsEach; }) >=
         3;
}

}  // namespace

std::optional<Convergence> findConvergence(std::span<const CellLine> lines) {
  const size_t needed = std::max(kLeastAgreeing, lines.size() / kMostLinesPerAgreeing);
  if (lines.size() < needed) return std::nullopt;
  AimedPoint point = bestCrossing(lines);
  if (2 * point.agreeing < needed) return std::nullopt;
  for (int step = 0; step < 3; ++step) point = refined(lines, point);
  if (point.agreeing < needed || !hasThreeDirections(lines, point)) return std::nullopt;
  return Convergence{point.x, point.y};
}

}  // namespace karat
