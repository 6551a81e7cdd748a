// Reads WebP through libwebp.
#include <webp/decode.h>
#include <webp/demux.h>

#include <cstring>

#include "kernel/base/error.h"
#include "kernel/image/module/codecs.h"
#include "kernel/image/webp_memory.h"

namespace karat {
namespace {

using WebpMemory = std::unique_ptr<uint8_t, void (*)(void*)>;

class WebpDecoder : public ModuleDecoder {
 public:
  explicit WebpDecoder(std::string_view bytes)
      : file_{reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size()} {
    const std::unique_ptr<WebPDemuxer, void (*)(WebPDemuxer*)> container(WebPDemux(&file_), WebPDemuxDelete);
    if (!container) fail(ErrorCode::BadInput, "damaged WebP: it is truncated or its header is corrupt");
    if (WebPDemuxGetI(container.get(), WEBP_FF_FORMAT_FLAGS) & ANIMATION_FLAG) {
      fail(ErrorCode::BadInput, "this WebP is animated, and Karat reads only single pictures");
    }
    info.width = WebPDemuxGetI(container.get(), WEBP_FF_CANVAS_WIDTH);
    info.height = WebPDemuxGetI(container.get(), WEBP_FF_CANVAS_HEIGHT);
    workingBytes = size_t{4} * info.width * info.height + webpWorkingBytes(file_.bytes, file_.size);
    WebPChunkIterator profile;
    if (WebPDemuxGetChunk(container.get(), "ICCP", 1, &profile)) {
      icc.assign(reinterpret_cast<const char*>(profile.chunk.bytes), profile.chunk.size);
    }
    WebPDemuxReleaseChunkIterator(&profile);
  }

  void read(uint32_t top, uint32_t rows, uint8_t* storage) override {
    if (!pixels_) {
      int width = 0;
      int height = 0;
      pixels_.reset(WebPDecodeRGBA(file_.bytes, file_.size, &width, &height));
      if (!pixels_ || std::cmp_not_equal(width, info.width) || std::cmp_not_equal(height, info.height)) {
        fail(ErrorCode::BadInput, "damaged WebP: its pixel data is corrupt");
      }
    }
    const size_t rowBytes = size_t{4} * info.width;
    std::memcpy(storage, pixels_.get() + top * rowBytes, rows * rowBytes);
  }

 private:
  WebPData file_;
  WebpMemory pixels_{nullptr, WebPFree};
};

}  // namespace

std::unique_ptr<ModuleDecoder> openWebp(std::string_view bytes) {
  return std::make_unique<WebpDecoder>(bytes);
}

}  // namespace karat
