// Compares a few rows. Any number of threads may do so at once, each on its own rows.
#pragma once

#include <cstdint>
#include <vector>

#include "kernel/image/png_writer.h"
#include "oracle/compare/picture_pair.h"

namespace karat {

struct RowFindings {
  Tally tally;
  std::vector<Run> runs;  // in reading order
  PngBand diff;
};

// How many rows above and below its own judgeRows reads.
uint32_t reachOf(const v1::CompareOptions& options);

RowFindings judgeRows(const PicturePair& pair, uint32_t top, uint32_t bottom, bool withDiff);

}  // namespace karat
