// PNG assets, through Karat's own readers.
#include <fmt/core.h>
#include <isa-l.h>

#include "kernel/asset/decoders.h"
#include "kernel/asset/orientation.h"
#include "kernel/image/libspng.h"
#include "kernel/image/png_readers.h"

namespace karat {
namespace {

class PngAssetDecoder : public AssetDecoder {
 public:
  explicit PngAssetDecoder(std::string_view bytes) : png_(parsePng(bytes)) {
    size = {png_.info.width, png_.info.height};
    orientation = exifOrientation(png_.exif);
    icc = std::move(png_.icc);
  }

  DecodedImage decode(int /*halvings*/) override {
    if (!suitsFastReader(png_)) {
      return {readRgba8(*openGeneralPng(std::move(png_))), {{"libspng", KARAT_SPNG(spng_version_string)()}}};
    }
    return {readRgba8(*openFastPng(std::move(png_))),
            {{"isa-l", fmt::format("{}.{}.{}", ISAL_MAJOR_VERSION, ISAL_MINOR_VERSION, ISAL_PATCH_VERSION)}}};
  }

 private:
  PngFile png_;
};

}  // namespace

std::unique_ptr<AssetDecoder> openPngAsset(std::string_view bytes) {
  return std::make_unique<PngAssetDecoder>(bytes);
}

}  // namespace karat
