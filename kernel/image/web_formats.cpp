#include "kernel/image/web_formats.h"

#include <webp/encode.h>

#include <array>
#include <cstdio>
#include <memory>

#include "kernel/base/allowance.h"
#include "kernel/image/samples.h"

// It needs FILE and size_t to be declared first.
#include <jpeglib.h>

namespace karat {
namespace {

// Collects libjpeg's output in a string. Exceptions unwind through its frames, which own nothing.
struct JpegOutput : jpeg_destination_mgr {
  JpegOutput() : jpeg_destination_mgr{} {
    init_destination = [](j_compress_ptr jpeg) { static_cast<JpegOutput*>(jpeg->dest)->grow(); };
    empty_output_buffer = [](j_compress_ptr jpeg) -> boolean {
      static_cast<JpegOutput*>(jpeg->dest)->grow();
      return TRUE;
    };
    term_destination = [](j_compress_ptr jpeg) {
      auto& self = *static_cast<JpegOutput*>(jpeg->dest);
      self.bytes.resize(self.bytes.size() - self.free_in_buffer);
    };
  }

  void grow() {
    free_in_buffer = size_t{32} << 10;
    bytes.resize(bytes.size() + free_in_buffer);
    next_output_byte = reinterpret_cast<JOCTET*>(bytes.data() + bytes.size() - free_in_buffer);
  }

  std::string bytes;
};

// An exception would leak libwebp's buffers, so this only asks it to stop.
int continueWebp(int /*percent*/, const WebPPicture* /*picture*/) {
  try {
    checkpoint();
    return 1;
  } catch (const std::exception&) {
    return 0;
  }
}

static_assert(kLongestWebpSide == WEBP_MAX_DIMENSION);

// prepare(config, picture) chooses the settings, gives the pixels, and returns whether it could.
template <typename Prepare>
std::string encodeWebpWith(uint32_t width, uint32_t height, Prepare prepare) {
  if (std::max(width, height) > kLongestWebpSide)
    fail(ErrorCode::OverLimit, "WebP holds at most {} pixels a side", kLongestWebpSide);
  constexpr size_t kWorkingBytesPerPixel = 32;
  const MemoryCharge charge(size_t{width} * height * kWorkingBytesPerPixel);
  WebPConfig config;
  WebPPicture picture;
  if (!WebPConfigInit(&config) || !WebPPictureInit(&picture))
    fail(ErrorCode::Fault, "libwebp is of another version");
  WebPMemoryWriter file;
  WebPMemoryWriterInit(&file);
  const std::unique_ptr<WebPMemoryWriter, void (*)(WebPMemoryWriter*)> owner(&file, WebPMemoryWriterClear);
  picture.width = static_cast<int>(width);
  picture.height = static_cast<int>(height);
  picture.writer = WebPMemoryWrite;
  picture.custom_ptr = &file;
  picture.progress_hook = continueWebp;
  const bool encoded = prepare(config, picture) && WebPEncode(&config, &picture);
  WebPPictureFree(&picture);
  checkpoint();
  if (!encoded) fail(ErrorCode::Fault, "libwebp could not encode the picture");
  return {reinterpret_cast<const char*>(file.mem), file.size};
}

}  // namespace

std::string encodeJpeg(const FrameView& frame, std::optional<int> quality) {
  constexpr int kDefaultQuality = 92;
  jpeg_error_mgr errors{};
  jpeg_compress_struct jpeg{.err = jpeg_std_error(&errors)};
  errors.error_exit = [](j_common_ptr failed) {
    std::array<char, JMSG_LENGTH_MAX> message{};
    failed->err->format_message(failed, message.data());
    fail(ErrorCode::OverLimit, "JPEG cannot hold the picture: {}", message.data());
  };
  jpeg_create_compress(&jpeg);
  const std::unique_ptr<jpeg_compress_struct, void (*)(j_compress_ptr)> owner(&jpeg, jpeg_destroy_compress);
  JpegOutput output;
  jpeg.dest = &output;
  jpeg.image_width = frame.width;
  jpeg.image_height = frame.height;
  jpeg.input_components = 4;
  jpeg.in_color_space = JCS_EXT_RGBX;
  jpeg_set_defaults(&jpeg);
  jpeg_set_quality(&jpeg, quality.value_or(kDefaultQuality), TRUE);
  // Colour at half the resolution would smear thin lines more than such a quality does.
  if (quality.value_or(kDefaultQuality) >= 90)
    jpeg.comp_info[0].h_samp_factor = jpeg.comp_info[0].v_samp_factor = 1;

  jpeg_start_compress(&jpeg, TRUE);
  constexpr uint32_t kBandRows = 64;
  for (uint32_t top = 0; top < frame.height; top += kBandRows) {
    checkpoint();
    Frame band = overWhite(
        {frame.width, std::min(kBandRows, frame.height - top), frame.format, frame.row(top), frame.stride});
    for (uint32_t y = 0; y < band.height; ++y) {
      JSAMPROW row = band.pixels.data() + y * band.rowBytes();
      jpeg_write_scanlines(&jpeg, &row, 1);
    }
  }
  jpeg_finish_compress(&jpeg);
  return std::move(output.bytes);
}

std::string encodeStillWebp(const FrameView& frame, std::optional<int> quality) {
  return encodeWebpWith(frame.width, frame.height, [&](WebPConfig& config, WebPPicture& picture) {
    // Greater efforts take five times as long or more, and save a tenth to a third.
    if (quality) {
      config.quality = static_cast<float>(*quality);
      config.method = 2;
    } else {
      WebPConfigLosslessPreset(&config, 0);
    }
    picture.use_argb = config.lossless;
    return WebPPictureImportRGBA(&picture, frame.pixels, static_cast<int>(frame.stride)) != 0;
  });
}

std::string encodeArgbWebp(uint32_t* pixels, uint32_t width, uint32_t height) {
  return encodeWebpWith(width, height, [&](WebPConfig& config, WebPPicture& picture) {
    picture.use_argb = 1;
    picture.argb = pixels;
    picture.argb_stride = picture.width;
    return WebPConfigLosslessPreset(&config, 1) != 0;
  });
}

}  // namespace karat
