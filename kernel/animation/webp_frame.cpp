// libwebp encodes the pixels. Its own animation writer keeps every frame until the end, so the few chunks
// around them are written here, after the WebP container specification.
#include <webp/encode.h>

#include <memory>

#include "kernel/animation/patch.h"
#include "kernel/base/allowance.h"
#include "kernel/base/error.h"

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

// A still, lossless file.
void compressPatch(Patch& patch, WebPMemoryWriter& file) {
  constexpr size_t kWorkingBytesPerPixel = 32;
  const MemoryCharge charge(patch.pixels.size() * kWorkingBytesPerPixel);
  WebPConfig config;
  WebPPicture picture;
  if (!WebPConfigInit(&config) || !WebPPictureInit(&picture))
    fail(ErrorCode::Fault, "libwebp is of another version");
  WebPConfigLosslessPreset(&config, 1);
  picture.use_argb = 1;
  picture.width = static_cast<int>(patch.width);
  picture.height = static_cast<int>(patch.height);
  picture.argb = patch.pixels.data();
  picture.argb_stride = picture.width;
  picture.writer = WebPMemoryWrite;
  picture.custom_ptr = &file;
  const bool encoded = WebPEncode(&config, &picture) != 0;
  WebPPictureFree(&picture);
  if (!encoded) fail(ErrorCode::Fault, "libwebp could not encode a frame");
}

}  // namespace

std::string encodeWebpFrame(const AnimationStyle& style, uint32_t index, const FrameView& frame,
                            Patch patch) {
  constexpr int kReplaces = 0x02;
  constexpr size_t kPlacementBytes = 16;
  if (frame.width > WEBP_MAX_DIMENSION || frame.height > WEBP_MAX_DIMENSION)
    fail(ErrorCode::OverLimit, "format: WebP holds at most {} pixels a side", WEBP_MAX_DIMENSION);
  WebPMemoryWriter still;
  WebPMemoryWriterInit(&still);
  const std::unique_ptr<WebPMemoryWriter, void (*)(WebPMemoryWriter*)> owner(&still, WebPMemoryWriterClear);
  compressPatch(patch, still);

  std::string bytes = index == 0 ? webpHeader(style, frame) : "";
  bytes += "ANMF";
  appendLittleEndian(bytes, kPlacementBytes + still.size - kRiffHeaderBytes, 4);
  for (const uint32_t value :
       {patch.left / 2, patch.top / 2, patch.width - 1, patch.height - 1, frameTicks(style, index, 1000)})
    appendLittleEndian(bytes, value, 3);
  appendLittleEndian(bytes, patch.overlays ? 0 : kReplaces, 1);
  bytes.append(reinterpret_cast<const char*>(still.mem) + kRiffHeaderBytes, still.size - kRiffHeaderBytes);
  return bytes;
}

}  // namespace karat
