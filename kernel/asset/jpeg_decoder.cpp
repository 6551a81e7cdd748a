// JPEG assets, through libjpeg-turbo. Its accurate integer transforms give the same samples with and without
// vector instructions.
#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <span>

#include "kernel/asset/decoders.h"
#include "kernel/asset/orientation.h"
#include "kernel/base/allowance.h"
#include "kernel/base/error.h"

// It needs FILE and size_t to be declared first, and jerror.h needs its settings.
#include <jpeglib.h>
// clang-format off
#include <jerror.h>
// clang-format on

namespace karat {
namespace {

// Each scan of a progressive file passes over the whole picture, and encoders write about ten.
constexpr int kMostJpegScans = 100;
// Decoding at a fraction averages pixels, which leaves a faint moire where single pixels alternate.
// Screenshots and charts have such patterns, and are small enough to decode whole. A lens does not resolve
// them.
constexpr uint64_t kLargestJpegDecodedWhole = 9'000'000;

// libjpeg's handlers must not return. The exception unwinds through its frames, which own nothing.
[[noreturn]] void failWithJpegMessage(j_common_ptr jpeg) {
  if (jpeg->err->msg_code == JERR_OUT_OF_MEMORY) throw std::bad_alloc();
  std::array<char, JMSG_LENGTH_MAX> message{};
  jpeg->err->format_message(jpeg, message.data());
  fail(ErrorCode::BadInput, "damaged or unsupported JPEG: {}", message.data());
}

// libjpeg only warns where it has to invent pixels. Those warnings are errors here, unlike the ones for
// quirks that cameras are known to write.
void onJpegMessage(j_common_ptr common, int level) {
  if (level >= 0) return;
  const auto* jpeg = reinterpret_cast<j_decompress_ptr>(common);
  switch (common->err->msg_code) {
    case JWRN_ADOBE_XFORM:
    case JWRN_BOGUS_ICC:
    case JWRN_EXTRANEOUS_DATA:
    case JWRN_JFIF_MAJOR:
    case JWRN_NOT_SEQUENTIAL:
      return;
    case JWRN_JPEG_EOF:
      // In a file of one Huffman-coded scan, another warning follows if more than the end marker is missing.
      if (!jpeg->progressive_mode && !jpeg->arith_code && jpeg->comps_in_scan == jpeg->num_components) return;
      [[fallthrough]];
    default:
      failWithJpegMessage(common);
  }
}

void watchJpegProgress(j_common_ptr common) {
  checkpoint();
  if (reinterpret_cast<j_decompress_ptr>(common)->input_scan_number > kMostJpegScans) {
    fail(ErrorCode::OverLimit, "the JPEG has more than the limit of {} scans", kMostJpegScans);
  }
}

class JpegAssetDecoder : public AssetDecoder {
 public:
  JpegAssetDecoder() {
    jpeg_.err = jpeg_std_error(&errors_);
    errors_.error_exit = failWithJpegMessage;
    errors_.emit_message = onJpegMessage;
    jpeg_create_decompress(&jpeg_);
    jpeg_.progress = &progress_;
  }
  ~JpegAssetDecoder() override { jpeg_destroy_decompress(&jpeg_); }
  JpegAssetDecoder(const JpegAssetDecoder&) = delete;
  JpegAssetDecoder& operator=(const JpegAssetDecoder&) = delete;

  void readHeader(std::string_view bytes) {
    constexpr int kExifMarker = JPEG_APP0 + 1;
    constexpr int kIccMarker = JPEG_APP0 + 2;
    jpeg_mem_src(&jpeg_, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
    jpeg_save_markers(&jpeg_, kExifMarker, 0xffff);
    jpeg_save_markers(&jpeg_, kIccMarker, 0xffff);
    jpeg_read_header(&jpeg_, TRUE);
    size = {jpeg_.image_width, jpeg_.image_height};
    cmyk = jpeg_.out_color_space == JCS_CMYK;

    for (const jpeg_marker_struct* marker = jpeg_.marker_list; marker; marker = marker->next) {
      const std::string_view data(reinterpret_cast<const char*>(marker->data), marker->data_length);
      if (marker->marker == kExifMarker && data.starts_with(kExifPrefix)) {
        orientation = exifOrientation(data);
        break;
      }
    }
    JOCTET* profile = nullptr;
    unsigned profileSize = 0;
    if (jpeg_read_icc_profile(&jpeg_, &profile, &profileSize)) {
      const std::unique_ptr<void, void (*)(void*)> owner(profile, std::free);
      icc.assign(reinterpret_cast<const char*>(profile), profileSize);
    }
  }

  DecodedImage decode(int halvings) override {
    if (!cmyk) jpeg_.out_color_space = JCS_EXT_RGBA;
    jpeg_.dct_method = JDCT_ISLOW;
    jpeg_.scale_num = 1;
    const bool large = uint64_t{size.width} * size.height > kLargestJpegDecodedWhole;
    jpeg_.scale_denom = large ? 1U << std::min(halvings, 3) : 1;
    const MemoryCharge coefficients(coefficientBytes());
    jpeg_start_decompress(&jpeg_);

    Frame frame = Frame::allocate(jpeg_.output_width, jpeg_.output_height);
    while (jpeg_.output_scanline < frame.height) {
      std::array<JSAMPROW, 16> rows{};
      const uint32_t count = std::min<uint32_t>(rows.size(), frame.height - jpeg_.output_scanline);
      for (uint32_t i = 0; i < count; ++i) rows[i] = frame.row(jpeg_.output_scanline + i);
      jpeg_read_scanlines(&jpeg_, rows.data(), count);
    }
    constexpr int kVersion = LIBJPEG_TURBO_VERSION_NUMBER;
    return {std::move(frame),
            {{"libjpeg-turbo",
              fmt::format("{}.{}.{}", kVersion / 1'000'000, kVersion / 1000 % 1000, kVersion % 1000)}}};
  }

 private:
  // A file of several scans is held whole, as coefficients, however small it is decoded.
  size_t coefficientBytes() {
    if (!jpeg_has_multiple_scans(&jpeg_)) return 0;
    size_t blocks = 0;
    for (const jpeg_component_info& plane : std::span(jpeg_.comp_info, jpeg_.num_components))
      blocks += size_t{plane.width_in_blocks} * plane.height_in_blocks;
    return blocks * sizeof(JBLOCK);
  }

  jpeg_error_mgr errors_{};
  jpeg_progress_mgr progress_{.progress_monitor = watchJpegProgress};
  jpeg_decompress_struct jpeg_{};
};

}  // namespace

std::unique_ptr<AssetDecoder> openJpegAsset(std::string_view bytes) {
  auto decoder = std::make_unique<JpegAssetDecoder>();
  decoder->readHeader(bytes);
  return decoder;
}

}  // namespace karat
