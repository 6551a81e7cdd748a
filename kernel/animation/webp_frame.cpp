// libwebp encodes the pixels. Its own animation writer keeps every frame until the end, so the few chunks
// around them are written here, after the WebP container specification.
#include "kernel/animation/patch.h"
#include "kernel/base/error.h"
#include "kernel/image/web_formats.h"

namespace karat {
namespace {

constexpr size_t kRiffHeaderBytes = 12;

std::string webpHeader(const AnimationStyle& style, const FrameView& frame) {
  constexpr int kHasAlpha = 0x10;
  constexpr int kAnimated = 0x02;
  std::string bytes = "RIFF";
  appendLittleEndian(bytes, 0, 4);  // the file's size, which closingPiece fills in
  bytes += "WEBPVP8X";
  appendLittleEndian(bytes, 10, 4);
  appendLittleEndian(bytes, kHasAlpha | kAnimated, 4);
  appendLittleEndian(bytes, frame.width - 1, 3);
  appendLittleEndian(bytes, frame.height - 1, 3);
  bytes += "ANIM";
  appendLittleEndian(bytes, 6, 4);
  appendLittleEndian(bytes, 0, 4);  // a transparent background
  appendLittleEndian(bytes, style.plays, 2);
  return bytes;
}

}  // namespace

std::string encodeWebpFrame(const AnimationStyle& style, uint32_t index, const FrameView& frame,
                            Patch patch) {
  constexpr int kReplaces = 0x02;
  constexpr size_t kPlacementBytes = 16;
  if (std::max(frame.width, frame.height) > kLongestWebpSide)
    fail(ErrorCode::OverLimit, "format: WebP holds at most {} pixels a side", kLongestWebpSide);
  const std::string still = encodeArgbWebp(patch.pixels.data(), patch.width, patch.height);

  std::string bytes = index == 0 ? webpHeader(style, frame) : "";
  bytes += "ANMF";
  appendLittleEndian(bytes, kPlacementBytes + still.size() - kRiffHeaderBytes, 4);
  for (const uint32_t value :
       {patch.left / 2, patch.top / 2, patch.width - 1, patch.height - 1, frameTicks(style, index, 1000)})
    appendLittleEndian(bytes, value, 3);
  appendLittleEndian(bytes, patch.overlays ? 0 : kReplaces, 1);
  bytes.append(still, kRiffHeaderBytes);
  return bytes;
}

}  // namespace karat
