// WebP assets, through libwebp.
#include <webp/decode.h>
#include <webp/demux.h>

#include "kernel/asset/decoders.h"
#include "kernel/asset/orientation.h"
#include "kernel/base/allowance.h"
#include "kernel/base/error.h"
#include "kernel/image/webp_memory.h"

namespace karat {
namespace {

// It borrows from the file's bytes, and is empty if there is none.
std::string_view webpChunk(const WebPDemuxer* container, const char* name) {
  WebPChunkIterator found{};
  WebPDemuxGetChunk(container, name, 1, &found);
  const std::string_view data(reinterpret_cast<const char*>(found.chunk.bytes), found.chunk.size);
  WebPDemuxReleaseChunkIterator(&found);
  return data;
}

class WebpAssetDecoder : public AssetDecoder {
 public:
  explicit WebpAssetDecoder(std::string_view bytes)
      : file_{reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size()} {
    const std::unique_ptr<WebPDemuxer, void (*)(WebPDemuxer*)> container(WebPDemux(&file_), WebPDemuxDelete);
    if (!container) fail(ErrorCode::BadInput, "damaged WebP: it is truncated or its header is corrupt");
    if (WebPDemuxGetI(container.get(), WEBP_FF_FORMAT_FLAGS) & ANIMATION_FLAG) {
      fail(ErrorCode::BadInput, "this WebP is animated, and Karat reads only single pictures");
    }
    size = {WebPDemuxGetI(container.get(), WEBP_FF_CANVAS_WIDTH),
            WebPDemuxGetI(container.get(), WEBP_FF_CANVAS_HEIGHT)};
    orientation = exifOrientation(webpChunk(container.get(), "EXIF"));
    icc = webpChunk(container.get(), "ICCP");
  }

  DecodedImage decode(int /*halvings*/) override {
    const MemoryCharge working(webpWorkingBytes(file_.bytes, file_.size));
    Frame frame = Frame::allocate(size.width, size.height);
    // libwebp checks the canvas against the pixel data's own size, so every pixel is written.
    if (!WebPDecodeRGBAInto(file_.bytes, file_.size, frame.pixels.data(), frame.pixels.size(),
                            static_cast<int>(frame.rowBytes()))) {
      fail(ErrorCode::BadInput, "damaged WebP: its pixel data is corrupt");
    }
    const int version = WebPGetDecoderVersion();
    return {std::move(frame),
            {{"libwebp", fmt::format("{}.{}.{}", version >> 16, version >> 8 & 255, version & 255)}}};
  }

 private:
  WebPData file_;
};

}  // namespace

std::unique_ptr<AssetDecoder> openWebpAsset(std::string_view bytes) {
  return std::make_unique<WebpAssetDecoder>(bytes);
}

}  // namespace karat
