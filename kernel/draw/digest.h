// A fingerprint of a picture: its size, format and pixels.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "kernel/draw/frame.h"
#include "kernel/draw/row_hash.h"

namespace karat {

// 32 hexadecimal digits. Fully transparent 8-bit pixels count as zero, whatever colour they hide.
std::string digest(const FrameView& frame);

// The same in two steps, for pictures that arrive in bands: hash each band's rows, in any order, then
// combine the hashes of all rows.
void hashRows(const FrameView& band, std::span<uint64_t> rowHashes);
std::string combineRowHashes(uint32_t width, PixelFormat format, std::span<const uint64_t> rowHashes);

// The same a row at a time, for a caller that reads each row anyway.
class RowByRowDigest {
 public:
  explicit RowByRowDigest(const FrameView& frame);

  // Once for each row, in any order and from any thread.
  void addRow(uint32_t y);
  std::string finish() const { return combineRowHashes(frame_.width, frame_.format, rowHashes_); }

 private:
  FrameView frame_;
  RowHash* hash_;
  std::vector<uint64_t> rowHashes_;
};

}  // namespace karat
