// Frame -> ScanReport: how much was drawn, where, and how much of it is noise or spokes.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "karat/v1/scan.pb.h"
#include "kernel/base/cancellation.h"
#include "kernel/draw/tallies.h"

namespace karat {

// Throws what scan() would for these options on any frame, so that a caller can refuse them before drawing.
// The error names the field: "threshold: ...".
void validateScanOptions(const v1::ScanOptions& options);

// Scans an Rgba8 frame. The background is the first of: the options', `sceneBackground` (0xRRGGBBAA, straight
// alpha, as in a DrawList), and the commonest colour of the frame's border.
v1::ScanReport scan(const FrameView& frame, const v1::ScanOptions& options = {},
                    std::optional<uint32_t> sceneBackground = std::nullopt,
                    const Cancellation& cancellation = {});

// The same in two steps, for a lane that tallies. There is no rule for options that need the pixels.
std::optional<InkRule> ruleForTallies(const v1::ScanOptions& options, uint32_t sceneBackground);
v1::ScanReport scan(const Tallies& tallies, const v1::ScanOptions& options, uint32_t sceneBackground);

struct DigestAndScan {
  std::string digest;
  v1::ScanReport scan;
};

// What digest() and scan() give, for one pass over the frame's memory.
DigestAndScan digestAndScan(const FrameView& frame, const v1::ScanOptions& options,
                            std::optional<uint32_t> sceneBackground, const Cancellation& cancellation = {});

}  // namespace karat
