// Holds what a comparison found against its limits, and puts the reasons into words.
#pragma once

#include "oracle/compare/picture_pair.h"
#include "oracle/compare/regions.h"

namespace karat {

uint32_t windowSideOf(const v1::CompareOptions& options);

// Completes a report that already has its regions.
void giveVerdict(const PicturePair& pair, const Tally& tally, DensestWindow::Found window,
                 v1::CompareReport& report);

}  // namespace karat
