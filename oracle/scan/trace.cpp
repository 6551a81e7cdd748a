// Reaches out to cells ever further along the line, and re-aims at the two furthest that lie on it.
#include "oracle/scan/trace.h"

#include <optional>

namespace karat {
namespace {

// A hard-edged line's steps turn a single cell's direction by up to this much.
constexpr float kDoubtOfOneCell = 0.08F;
// In pixels: how far the centre of a cell's ink may lie from the one line that crosses the cell.
constexpr float kDoubtOfCentre = 0.75F;
constexpr float kFurthestReach = 128;

RunLine lineOfCell(const Cell& cell, CellIndex index) {
  const auto position = [](int cellIndex, int16_t centre) {
    return static_cast<float>(cellIndex * kCellSide) + static_cast<float>(centre) / Cell::kPositionUnit;
  };
  return {position(index.column, cell.centreX), position(index.row, cell.centreY),
          static_cast<float>(cell.directionX) / Cell::kDirectionUnit,
          static_cast<float>(cell.directionY) / Cell::kDirectionUnit, kDoubtOfOneCell};
}

std::optional<RunLine> lineAt(const CellGrid& grid, float x, float y) {
  const CellIndex index{static_cast<int>(x) / kCellSide, static_cast<int>(y) / kCellSide};
  if (x < 0 || y < 0 || index.column >= grid.columns() || index.row >= grid.rows()) return std::nullopt;
  const Cell cell = grid.at(index.column, index.row);
  return cell.energy == 0 ? std::nullopt : std::optional(lineOfCell(cell, index));
}

// Among packed lines a cell's centre marks none of them, but its direction is an average, and good already.
bool isPacked(const CellGrid& grid, const RunLine& line) {
  const float x = -line.directionY * kCellSide, y = line.directionX * kCellSide;
  return lineAt(grid, line.x + x, line.y + y) && lineAt(grid, line.x - x, line.y - y);
}

// The line of the cell that lies `reach` pixels along, if it is the same line.
std::optional<RunLine> sameLineAt(const CellGrid& grid, const RunLine& line, float reach) {
  const auto found = lineAt(grid, line.x + reach * line.directionX, line.y + reach * line.directionY);
  if (!found) return std::nullopt;
  const RunLine& other = *found;
  const bool parallel = std::abs(line.sineTo(other)) <= line.doubt + kDoubtOfOneCell;
  const bool near = std::abs(line.across(other.x, other.y)) <= kDoubtOfCentre + line.doubt * std::abs(reach);
  return parallel && near ? found : std::nullopt;
}

}  // namespace

RunLine traceRun(const CellGrid& grid, CellIndex start) {
  const RunLine first = lineOfCell(grid.at(start.column, start.row), start);
  if (isPacked(grid, first)) return first;
  RunLine line = first, ahead = first, behind = first;
  for (int cells = 2; cells * kCellSide <= kFurthestReach; cells *= 2) {
    const auto reach = static_cast<float>(cells * kCellSide);
    const std::optional<RunLine> further = sameLineAt(grid, line, reach);
    const std::optional<RunLine> back = sameLineAt(grid, line, -reach);
    if (!further && !back) break;
    ahead = further.value_or(ahead);
    behind = back.value_or(behind);
    const float x = ahead.x - behind.x, y = ahead.y - behind.y;
    const float length = std::sqrt(x * x + y * y);
    const float doubt = 2 * kDoubtOfCentre / length;
    if (doubt < line.doubt) line = {first.x, first.y, x / length, y / length, doubt};
  }
  return line;
}

}  // namespace karat
