#include "kernel/animation/animation.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "kernel/animation/patch.h"
#include "kernel/base/error.h"

namespace karat {
namespace {

using Format = AnimationStyle::Format;

uint32_t argbAt(const uint8_t* row, uint32_t x) {
  const uint8_t* pixel = row + size_t{4} * x;
  return pixel[3] == 0 ? 0 : uint32_t{pixel[3]} << 24 | pixel[0] << 16 | pixel[1] << 8 | pixel[2];
}

// Its corner is at even coordinates, as WebP demands. Neither format has an empty frame.
Patch boundsOfChange(const FrameView& frame, const FrameView& previous) {
  uint32_t left = frame.width;
  uint32_t right = 0;
  uint32_t top = frame.height;
  uint32_t bottom = 0;
  for (uint32_t y = 0; y < frame.height; ++y) {
    if (std::memcmp(frame.row(y), previous.row(y), frame.rowBytes()) == 0) continue;
    const auto same = [&](size_t x) {
      return std::memcmp(frame.row(y) + 4 * x, previous.row(y) + 4 * x, 4) == 0;
    };
    uint32_t begin = 0;
    while (begin < left && same(begin)) ++begin;
    uint32_t end = frame.width;
    while (end > right && same(end - 1)) --end;
    left = begin;
    right = end;
    top = std::min(top, y);
    bottom = y + 1;
  }
  if (bottom == 0) return {0, 0, 1, 1};
  return {left & ~1U, top & ~1U, right - (left & ~1U), bottom - (top & ~1U)};
}

// Returns false if it was to overlay `under`, and a pixel that changed is not opaque.
bool fillPatch(Patch& patch, const FrameView& frame, const FrameView* under) {
  uint32_t* out = patch.pixels.data();
  uint32_t alphas = 0xff000000;
  for (uint32_t y = patch.top; y < patch.top + patch.height; ++y) {
    const uint8_t* row = frame.row(y);
    const uint8_t* old = under ? under->row(y) : nullptr;
    for (uint32_t x = patch.left, end = patch.left + patch.width; x < end; ++x) {
      const uint32_t pixel = argbAt(row, x);
      const bool kept = old && pixel == argbAt(old, x);
      *out++ = kept ? 0 : pixel;
      alphas &= kept ? 0xff000000 : pixel;
    }
  }
  return alphas == 0xff000000;
}

}  // namespace

void checkAnimationStyle(const AnimationStyle& style) {
  constexpr double kLeastFps = 0.01;
  constexpr uint32_t kMostPlays = 65'535;
  // Browsers show a frame of 10 ms or less for 100 ms.
  const double mostFps = style.format == Format::Gif ? 50 : 90;
  if (!(style.fps >= kLeastFps && style.fps <= mostFps)) {
    fail(ErrorCode::BadInput, "fps: {} is not between {} and {}, the rates at which viewers play a {}",
         style.fps, kLeastFps, mostFps, style.format == Format::Gif ? "GIF" : "WebP");
  }
  if (style.plays > kMostPlays)
    fail(ErrorCode::OverLimit, "plays: {} is over the limit of {}", style.plays, kMostPlays);
}

uint32_t frameTicks(const AnimationStyle& style, uint32_t index, double ticks) {
  return static_cast<uint32_t>(std::round((index + 1) * ticks / style.fps) -
                               std::round(index * ticks / style.fps));
}

std::string encodeAnimationFrame(const AnimationStyle& style, uint32_t index, const FrameView& frame,
                                 const FrameView* previous) {
  if (frame.format != PixelFormat::Rgba8)
    fail(ErrorCode::BadInput, "view.format: a GIF or a WebP holds only RGBA8");
  const bool gif = style.format == Format::Gif;
  if (gif && !style.opaque) previous = nullptr;
  Patch patch = previous ? boundsOfChange(frame, *previous) : Patch{0, 0, frame.width, frame.height};
  patch.pixels = Buffer<uint32_t>(size_t{patch.width} * patch.height);
  patch.overlays = previous && fillPatch(patch, frame, previous);
  if (!patch.overlays) fillPatch(patch, frame, nullptr);
  return (gif ? encodeGifFrame : encodeWebpFrame)(style, index, frame, std::move(patch));
}

std::optional<FilePiece> closingPiece(const AnimationStyle& style, uint64_t fileBytes) {
  if (style.format == Format::Gif) return std::nullopt;
  if (fileBytes > UINT32_MAX) fail(ErrorCode::OverLimit, "count: a WebP file holds at most 4 GiB");
  FilePiece size{4};
  appendLittleEndian(size.bytes, fileBytes - 8, 4);
  return size;
}

}  // namespace karat
