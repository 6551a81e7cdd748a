// Where the differing pixels are. Both classes take runs in reading order, and keep only a few rows' worth.
#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "karat/v1/compare.pb.h"
#include "oracle/compare/findings.h"

namespace karat {

// Pixels belong to one region if their cells of an 8x8 grid touch, so that a changed word is one box.
class RegionFinder {
 public:
  explicit RegionFinder(uint32_t width);

  void add(const Run& run);
  // Sets regions and region_count.
  void finish(v1::CompareReport& report);

 private:
  struct Cluster {
    uint32_t left = UINT32_MAX;
    uint32_t top = UINT32_MAX;
    uint32_t right = 0;
    uint32_t bottom = 0;
    uint32_t pixels = 0;

    void absorb(const Cluster& other);
  };
  // Neighbouring cells [begin, end) of one row of cells.
  struct CellSpan {
    uint32_t begin;
    uint32_t end;
    uint32_t cluster;
  };

  void endCellRow();
  void keepLargest();

  uint32_t cellRow_ = 0;
  std::vector<Cluster> cells_;
  std::vector<uint32_t> touchedCells_;
  std::vector<CellSpan> spansAbove_;
  std::vector<Cluster> open_;  // those that reach the row of cells above
  std::vector<Cluster> closed_;
  uint32_t closedCount_ = 0;
};

// Finds the square window, at any position, that holds the most differing pixels.
class DensestWindow {
 public:
  struct Found {
    uint32_t x = 0;
    uint32_t y = 0;
    uint32_t pixels = 0;
  };

  DensestWindow(uint32_t width, uint32_t side) : side_(side), columns_(width) {}

  void add(const Run& run);
  Found found() const { return found_; }

 private:
  uint32_t side_;
  std::deque<Run> recent_;        // of the last `side_` rows
  std::vector<uint8_t> columns_;  // their pixels in each column
  Found found_;
};

}  // namespace karat
