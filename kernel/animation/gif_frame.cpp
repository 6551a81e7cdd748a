// Each frame goes through giflib as a file of its own, whose header and trailer are then dropped where they
// are not wanted.
#include <gif_lib.h>

#include <array>
#include <bit>
#include <memory>

#include "kernel/animation/patch.h"
#include "kernel/animation/quantise.h"
#include "kernel/base/allowance.h"
#include "kernel/base/error.h"

namespace karat {
namespace {

constexpr size_t kGifHeaderBytes = 13;

struct GifBytes {
  Buffer<char> buffer;
  size_t size = 0;
};

int collectGifBytes(GifFileType* file, const GifByteType* bytes, int count) {
  auto& out = *static_cast<GifBytes*>(file->UserData);
  if (out.size + count > out.buffer.size()) return 0;
  std::copy_n(bytes, count, out.buffer.data() + out.size);
  out.size += count;
  return count;
}

void requireGifSuccess(bool succeeded) {
  if (!succeeded) fail(ErrorCode::Fault, "giflib could not encode a frame");
}

// The file counts repeats, where 0 is without end. So one that plays once must say nothing.
void putRepeats(GifFileType* file, uint32_t plays) {
  if (plays == 1) return;
  std::string repeats = "\1";
  appendLittleEndian(repeats, plays == 0 ? 0 : plays - 1, 2);
  requireGifSuccess(EGifPutExtensionLeader(file, APPLICATION_EXT_FUNC_CODE) &&
                    EGifPutExtensionBlock(file, 11, "NETSCAPE2.0") &&
                    EGifPutExtensionBlock(file, 3, repeats.data()) && EGifPutExtensionTrailer(file));
}

void putPatch(GifFileType* file, const Patch& patch, bool stays, uint32_t hundredths) {
  IndexedPixels indexed =
      quantise({patch.pixels.data(), patch.pixels.size()}, patch.width, patch.left, patch.top);
  const auto clear = static_cast<int>(indexed.colours.size());
  const GraphicsControlBlock control{stays ? DISPOSE_DO_NOT : DISPOSE_BACKGROUND, false,
                                     static_cast<int>(hundredths), clear};
  std::array<GifByteType, 4> extension{};
  EGifGCBToExtension(&control, extension.data());
  requireGifSuccess(EGifPutExtension(file, GRAPHICS_EXT_FUNC_CODE, extension.size(), extension.data()));

  std::array<GifColorType, 256> colours{};
  std::ranges::transform(indexed.colours, colours.begin(), [](uint32_t rgb) {
    return GifColorType{static_cast<GifByteType>(rgb >> 16), static_cast<GifByteType>(rgb >> 8),
                        static_cast<GifByteType>(rgb)};
  });
  const int bits = std::max<int>(std::bit_width(indexed.colours.size()), 1);
  const ColorMapObject map{1 << bits, bits, false, colours.data()};
  requireGifSuccess(EGifPutImageDesc(file, patch.left, patch.top, patch.width, patch.height, false, &map));
  for (size_t y = 0; y < patch.height; ++y) {
    if (y % 64 == 0) checkpoint();
    requireGifSuccess(EGifPutLine(file, indexed.indices.data() + y * patch.width, patch.width));
  }
}

}  // namespace

std::string encodeGifFrame(const AnimationStyle& style, uint32_t index, const FrameView& frame, Patch patch) {
  // At worst a pixel takes a code of 12 bits.
  GifBytes out{Buffer<char>(patch.pixels.size() * 8 / 5 + 2048)};
  {
    int error = 0;
    const auto close = [](GifFileType* file) { EGifCloseFile(file, nullptr); };
    const std::unique_ptr<GifFileType, decltype(close)> file(EGifOpen(&out, collectGifBytes, &error), close);
    requireGifSuccess(file != nullptr);
    EGifSetGifVersion(file.get(), true);
    requireGifSuccess(EGifPutScreenDesc(file.get(), frame.width, frame.height, 8, 0, nullptr));
    if (index == 0) putRepeats(file.get(), style.plays);
    putPatch(file.get(), patch, style.opaque, frameTicks(style, index, 100));
  }
  const char* bytes = out.buffer.data();
  return {bytes + (index == 0 ? 0 : kGifHeaderBytes), bytes + out.size - (index + 1 == style.count ? 0 : 1)};
}

}  // namespace karat
