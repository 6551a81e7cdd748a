#include "tests/kernel/motion/playback.h"

#include <gif_lib.h>
#include <webp/demux.h>

#include <algorithm>
#include <array>
#include <memory>

#include "kernel/base/error.h"

namespace karat::test {
namespace {

void addShown(Playback& playback, uint32_t width, uint32_t height, const uint8_t* canvas, int milliseconds) {
  Frame& frame = playback.frames.emplace_back(Frame::allocate(width, height));
  std::copy_n(canvas, frame.pixels.size(), frame.pixels.data());
  playback.milliseconds.push_back(milliseconds);
}

Playback playWebp(const std::string& file) {
  const WebPData data{reinterpret_cast<const uint8_t*>(file.data()), file.size()};
  const std::unique_ptr<WebPAnimDecoder, void (*)(WebPAnimDecoder*)> decoder(
      WebPAnimDecoderNew(&data, nullptr), WebPAnimDecoderDelete);
  WebPAnimInfo info;
  if (!decoder || !WebPAnimDecoderGetInfo(decoder.get(), &info)) fail(ErrorCode::BadInput, "damaged WebP");
  Playback playback{.plays = static_cast<int>(info.loop_count)};
  for (int start = 0, end = 0; WebPAnimDecoderHasMoreFrames(decoder.get()); start = end) {
    uint8_t* canvas = nullptr;
    if (!WebPAnimDecoderGetNext(decoder.get(), &canvas, &end))
      fail(ErrorCode::BadInput, "damaged WebP frame");
    addShown(playback, info.canvas_width, info.canvas_height, canvas, end - start);
  }
  return playback;
}

Playback playGif(std::string_view file) {
  const auto read = [](GifFileType* gif, GifByteType* bytes, int count) {
    auto& rest = *static_cast<std::string_view*>(gif->UserData);
    const size_t size = rest.copy(reinterpret_cast<char*>(bytes), count);
    rest.remove_prefix(size);
    return static_cast<int>(size);
  };
  const auto close = [](GifFileType* gif) { DGifCloseFile(gif, nullptr); };
  const std::unique_ptr<GifFileType, decltype(close)> gif(DGifOpen(&file, read, nullptr), close);
  if (!gif || DGifSlurp(gif.get()) != GIF_OK || !file.empty()) fail(ErrorCode::BadInput, "damaged GIF");

  Playback playback;
  if (const ExtensionBlock* blocks = gif->SavedImages[0].ExtensionBlocks;
      blocks[0].Function == APPLICATION_EXT_FUNC_CODE) {
    const int repeats = blocks[1].Bytes[1] | blocks[1].Bytes[2] << 8;
    playback.plays = repeats == 0 ? 0 : repeats + 1;
  }
  std::vector<std::array<uint8_t, 4>> canvas(static_cast<size_t>(gif->SWidth) * gif->SHeight);
  for (int index = 0; index < gif->ImageCount; ++index) {
    const SavedImage& image = gif->SavedImages[index];
    const GifImageDesc& place = image.ImageDesc;
    GraphicsControlBlock control;
    DGifSavedExtensionToGCB(gif.get(), index, &control);
    const auto under = [&](int i) -> auto& {
      return canvas[(place.Top + i / place.Width) * gif->SWidth + place.Left + i % place.Width];
    };
    for (int i = 0; i < place.Width * place.Height; ++i) {
      const GifColorType colour = place.ColorMap->Colors[image.RasterBits[i]];
      if (image.RasterBits[i] != control.TransparentColor)
        under(i) = {colour.Red, colour.Green, colour.Blue, 255};
    }
    addShown(playback, gif->SWidth, gif->SHeight, reinterpret_cast<const uint8_t*>(canvas.data()),
             10 * control.DelayTime);
    for (int i = 0; control.DisposalMode == DISPOSE_BACKGROUND && i < place.Width * place.Height; ++i)
      under(i) = {};
  }
  return playback;
}

}  // namespace

Playback play(const std::string& file) { return file.starts_with("GIF89a") ? playGif(file) : playWebp(file); }

}  // namespace karat::test
