#include "tests/oracle/scan/reference.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "oracle/scan/runs.h"

namespace karat::test {
namespace {

class PlainPixels {
 public:
  PlainPixels(const FrameView& frame, const InkRule& rule)
      : width_(static_cast<int>(frame.width)), height_(static_cast<int>(frame.height)), rule_(rule) {
    for (int y = 0; y < height_; ++y) {
      for (const uint8_t* pixel = frame.row(y); pixel < frame.row(y) + frame.rowBytes(); pixel += 4) {
        for (int c = 0; c < 3; ++c)
          channels_.push_back(static_cast<int>(std::lround(pixel[c] * pixel[3] / 255.0)));
        channels_.push_back(pixel[3]);
      }
    }
    for (int y = 0; y < height_; ++y) {
      for (int x = 0; x < width_; ++x) thins_.push_back(findThin(x, y));
    }
  }

  bool holds(int x, int y) const { return x >= 0 && y >= 0 && x < width_ && y < height_; }
  int thin(int x, int y) const { return holds(x, y) ? thins_[y * width_ + x] : 0; }

  int ink(int x, int y) const {
    int most = 0;
    for (int c = 0; c < 4; ++c) most = std::max(most, std::abs(at(x, y, c) - rule_.background[c]));
    return most;
  }

  int edge(int x, int y) const {
    int most = 0;
    for (int c = 0; c < 4 && holds(x, y); ++c) {
      most =
          std::max({most, std::abs(at(x, y, c) - at(x + 1, y, c)), std::abs(at(x, y, c) - at(x, y + 1, c))});
    }
    return most;
  }

 private:
  int at(int x, int y, int c) const {
    return channels_[4 * (std::clamp(y, 0, height_ - 1) * width_ + std::clamp(x, 0, width_ - 1)) + c];
  }

  int findThin(int x, int y) const {
    int crest = 0, trough = 0;
    for (int c = 0; c < 4; ++c) {
      for (const auto& [dx, dy] : {std::pair(1, 0), std::pair(0, 1)}) {
        for (int before = 1; before <= kThinReach; ++before) {
          for (int after = 1; after <= kThinReach; ++after) {
            const int first = at(x, y, c) - at(x - before * dx, y - before * dy, c);
            const int second = at(x, y, c) - at(x + after * dx, y + after * dy, c);
            crest = std::max(crest, std::min(first, second));
            trough = std::max(trough, std::min(-first, -second));
          }
        }
      }
    }
    const int size = std::min(std::max(crest, trough), rule_.gapsAreNotLines ? ink(x, y) : 255);
    const int halved = (std::max(size - int{kThinFloor}, 0) + 1) / 2;
    return 2 * crest >= trough ? halved : -halved;
  }

  int width_;
  int height_;
  InkRule rule_;
  std::vector<int> channels_;
  std::vector<int> thins_;
};

struct CellSums {
  int32_t edge = 0;
  int32_t thin = 0;
  int32_t thinTimesX = 0;
  int32_t thinTimesY = 0;
  int32_t gxx = 0;
  int32_t gyy = 0;
  int32_t gxy = 0;

  int32_t energy() const { return std::max(edge, 4 * thin); }
};

void setCellPlainly(const CellSums& sums, CellGrid& grid, int column, int row) {
  const auto cosine = static_cast<float>(sums.gxx - sums.gyy);
  const auto sine = static_cast<float>(2 * sums.gxy);
  const float least = kLeastCoherenceInLine * static_cast<float>(sums.gxx + sums.gyy);
  const float spreadSquared = cosine * cosine + sine * sine;
  if (sums.thin < kLeastThinInLine || 8 * sums.thin <= sums.edge || spreadSquared <= least * least) return;

  const float major = std::abs(cosine) + std::sqrt(spreadSquared);
  const float toUnit = Cell::kDirectionUnit / std::sqrt(major * major + sine * sine);
  const float toPosition = Cell::kPositionUnit / static_cast<float>(sums.thin);
  const auto set = [&](CellGrid::Field field, float value) {
    *grid.field(field, column, row) = static_cast<int16_t>(value);
  };
  set(CellGrid::Energy, sums.energy());
  set(cosine >= 0 ? CellGrid::DirectionY : CellGrid::DirectionX, major * toUnit);
  set(cosine >= 0 ? CellGrid::DirectionX : CellGrid::DirectionY, -sine * toUnit);
  set(CellGrid::CentreX, static_cast<float>(sums.thinTimesX) * toPosition + 0.5F * Cell::kPositionUnit);
  set(CellGrid::CentreY, static_cast<float>(sums.thinTimesY) * toPosition + 0.5F * Cell::kPositionUnit);
}

CellSums sumCellPlainly(const PlainPixels& pixels, int column, int row) {
  CellSums sums;
  for (int down = 0; down < kCellSide; ++down) {
    for (int right = 0; right < kCellSide; ++right) {
      const int x = column * kCellSide + right, y = row * kCellSide + down;
      int gx = 0, gy = 0;
      for (const auto& [aside, weight] : {std::pair(-1, 3), std::pair(0, 10), std::pair(1, 3)}) {
        gx += weight * (pixels.thin(x + 1, y + aside) - pixels.thin(x - 1, y + aside));
        gy += weight * (pixels.thin(x + aside, y + 1) - pixels.thin(x + aside, y - 1));
      }
      const int thin = std::abs(pixels.thin(x, y));
      sums.edge += pixels.edge(x, y);
      sums.thin += thin;
      sums.thinTimesX += thin * right;
      sums.thinTimesY += thin * down;
      sums.gxx += gx * gx;
      sums.gyy += gy * gy;
      sums.gxy += gx * gy;
    }
  }
  return sums;
}

bool carriesOn(const Cell& cell, const Cell& other, int right, int down) {
  // Each product loses its low 16 bits, which leaves a quarter of its value.
  const auto times = [](int a, int b) { return a * b >> 16; };
  const int x = right * kCellSide * Cell::kPositionUnit + other.centreX - cell.centreX;
  const int y = down * kCellSide * Cell::kPositionUnit + other.centreY - cell.centreY;
  const int cosine = times(cell.directionX, other.directionX) + times(cell.directionY, other.directionY);
  return std::abs(cosine) > kLeastCosineInRun / 4 &&
         std::abs(times(y, cell.directionX) - times(x, cell.directionY)) < kMostStrayInRun / 4;
}

bool isInRun(const CellGrid& grid, int column, int row) {
  const Cell cell = grid.at(column, row);
  const bool steep = std::abs(cell.directionY) > std::abs(cell.directionX);
  const auto goesOnAt = [&](int ahead) {
    for (int aside = -std::abs(ahead); aside <= std::abs(ahead); ++aside) {
      const int right = steep ? aside : ahead, down = steep ? ahead : aside;
      if (carriesOn(cell, grid.at(column + right, row + down), right, down)) return true;
    }
    return false;
  };
  int others = 0;
  for (const int side : {1, -1}) {
    for (int ring = 1; ring <= kRunReach && goesOnAt(side * ring); ++ring) ++others;
  }
  return others >= (std::abs(steep ? cell.directionY : cell.directionX) > kLeastMajorToNeedThree ? 3 : 2);
}

}  // namespace

Measurement measurePlainly(const FrameView& frame, const InkRule& rule) {
  const PlainPixels pixels(frame, rule);
  Measurement result{{},
                     CellGrid(static_cast<int>(frame.width + 7) / 8, static_cast<int>(frame.height + 7) / 8)};
  ScanSums& sums = result.sums;
  for (uint32_t y = 0; y < frame.height; ++y) {
    for (uint32_t x = 0; x < frame.width; ++x) {
      const int ink = pixels.ink(static_cast<int>(x), static_cast<int>(y));
      const int edge = pixels.edge(static_cast<int>(x), static_cast<int>(y));
      sums.lit += ink > 0 ? 1 : 0;
      sums.inkSquared += ink * ink;
      sums.edgeSquared += edge * edge;
      if (ink <= rule.threshold) continue;
      ++sums.painted;
      sums.paintedTimesX += x;
      sums.paintedTimesY += y;
      sums.left = std::min(sums.left, x);
      sums.top = std::min(sums.top, y);
      sums.right = std::max(sums.right, x + 1);
      sums.bottom = std::max(sums.bottom, y + 1);
    }
  }
  for (int row = 0; row < result.grid.rows(); ++row) {
    result.grid.clearRow(row);
    for (int column = 0; column < result.grid.columns(); ++column) {
      const CellSums cell = sumCellPlainly(pixels, column, row);
      sums.edgeEnergy += cell.energy();
      setCellPlainly(cell, result.grid, column, row);
    }
  }
  return result;
}

uint64_t runEnergyPlainly(const CellGrid& grid) {
  uint64_t energy = 0;
  for (int row = 0; row < grid.rows(); ++row) {
    for (int column = 0; column < grid.columns(); ++column) {
      if (isInRun(grid, column, row)) energy += grid.at(column, row).energy;
    }
  }
  return energy;
}

}  // namespace karat::test
