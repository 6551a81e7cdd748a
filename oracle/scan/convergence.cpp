// Finds the point that runs aim at: the crossing of two of them that most others agree with, refined by least
// squares. The pairs are fixed and the arithmetic is exactly rounded, so every machine finds the same point.
#include "oracle/scan/convergence.h"

#include <algorithm>
#include <span>

#include "oracle/scan/trace.h"

namespace karat {
namespace {

constexpr size_t kTriedPairs = 64;
constexpr float kLeastCrossingSine = 0.05F;
constexpr size_t kLeastAgreeing = 12;

// How far from a point a line may pass and still aim at it.
float aimTolerance(const RunLine& line, float x, float y) {
  return 1.5F + line.doubt * std::abs(line.along(x, y));
}

bool aimsAt(const RunLine& line, float x, float y) {
  return std::abs(line.across(x, y)) <= aimTolerance(line, x, y);
}

struct AimedPoint {
  float x = 0;
  float y = 0;
  size_t agreeing = 0;
};

AimedPoint pollLines(std::span<const RunLine> lines, float x, float y) {
  uint32_t agreeing = 0;
  for (const RunLine& line : lines) agreeing += aimsAt(line, x, y) ? 1 : 0;
  return {x, y, agreeing};
}

AimedPoint bestCrossing(std::span<const RunLine> lines) {
  AimedPoint best;
  uint32_t state = 1;
  const auto anyLine = [&]() -> const RunLine& {
    state = state * 1664525 + 1013904223;
    return lines[(state >> 16) * lines.size() >> 16];
  };
  // Many pairs are parallel, and cost next to nothing.
  for (size_t drawn = 0, tried = 0; drawn < 8 * kTriedPairs && tried < kTriedPairs; ++drawn) {
    const RunLine& first = anyLine();
    const RunLine& second = anyLine();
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
AimedPoint refined(std::span<const RunLine> lines, const AimedPoint& point) {
  double xx = 0, xy = 0, yy = 0, towardX = 0, towardY = 0;
  for (const RunLine& line : lines) {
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

// How many directions the lines clearly differ in, counting those that two or more share. Parallel lines,
// such as the stems of letters, all seem to aim at a point far enough away, but have one direction.
size_t countDirections(std::span<const RunLine> lines) {
  std::vector<std::pair<RunLine, int>> groups;
  for (const RunLine& line : lines) {
    const auto group = std::ranges::find_if(groups, [&](const auto& each) {
      return std::abs(line.sineTo(each.first)) <= line.doubt + each.first.doubt;
    });
    if (group == groups.end()) {
      groups.emplace_back(line, 1);
    } else {
      ++group->second;
    }
  }
  return std::ranges::count_if(groups, [](const auto& each) { return each.second >= 2; });
}

}  // namespace

std::optional<Convergence> findConvergence(const CellGrid& grid, const Runs& runs) {
  if (runs.sample.size() < kLeastAgreeing) return std::nullopt;
  std::vector<RunLine> lines;
  lines.reserve(runs.sample.size());
  for (const CellIndex cell : runs.sample) lines.push_back(traceRun(grid, cell));

  AimedPoint point = bestCrossing(lines);
  if (point.agreeing == 0) return std::nullopt;
  for (int step = 0; step < 3; ++step) point = refined(lines, point);
  if (point.agreeing < kLeastAgreeing || 4 * point.agreeing < lines.size()) return std::nullopt;
  // Any two lines cross somewhere, and among many, four or five come close to one point by chance.
  const size_t quarters = 4 * point.agreeing / lines.size();
  const size_t neededDirections = quarters >= 3 ? 3 : quarters == 2 ? 4 : 6;
  std::erase_if(lines, [&](const RunLine& line) { return !aimsAt(line, point.x, point.y); });
  // The surest lines found the groups, so that a doubtful one cannot join two of them.
  std::ranges::stable_sort(lines, {}, &RunLine::doubt);
  if (countDirections(lines) < neededDirections) return std::nullopt;
  return Convergence{point.x, point.y};
}

}  // namespace karat
