#include "kernel/asset/decode.h"

#include <utility>

#include "kernel/asset/decoders.h"
#include "kernel/asset/minify.h"
#include "kernel/asset/orientation.h"
#include "kernel/asset/to_srgb.h"
#include "kernel/base/error.h"
#include "kernel/image/formats.h"

namespace karat {
namespace {

using OpenAsset = std::unique_ptr<AssetDecoder> (*)(std::string_view);

OpenAsset openerFor(std::string_view bytes) {
  const std::optional<FileFormat> format = formatOfSignature(bytes);
  if (format == FileFormat::Png) return openPngAsset;
  if (format == FileFormat::Jpeg) return openJpegAsset;
  return format == FileFormat::Webp ? openWebpAsset : nullptr;
}

std::unique_ptr<AssetDecoder> openAssetImage(std::string_view bytes) {
  const OpenAsset open = openerFor(bytes);
  if (!open) refuseAsPicture(bytes, "PNG, JPEG or WebP");
  std::unique_ptr<AssetDecoder> decoder = open(bytes);
  const auto [width, height] = decoder->size;
  if (uint64_t{width} * height > kMostAssetPixels) {
    fail(ErrorCode::OverLimit, "the picture claims {}x{} pixels, over the limit of {} megapixels", width,
         height, kMostAssetPixels / 1'000'000);
  }
  return decoder;
}

}  // namespace

bool isAssetImage(std::string_view bytes) { return openerFor(bytes) != nullptr; }

ImageSize measureAssetImage(std::string_view bytes) {
  const std::unique_ptr<AssetDecoder> decoder = openAssetImage(bytes);
  const ImageSize stored = decoder->size;
  return swapsAxes(decoder->orientation) ? ImageSize{stored.height, stored.width} : stored;
}

DecodedImage decodeAssetImage(std::string_view bytes, int halvings) {
  const std::unique_ptr<AssetDecoder> decoder = openAssetImage(bytes);
  DecodedImage image = decoder->decode(halvings);
  Frame& frame = image.frame;
  if (decoder->cmyk) convertInksToSrgb(image, decoder->icc);
  const ImageSize wanted = decoder->size.halved(halvings);
  if (ImageSize{frame.width, frame.height} != wanted)
    frame = minify(frame.view(), wanted.width, wanted.height);
  // These two come last, when there are the fewest pixels.
  if (!decoder->cmyk) convertToSrgb(image, decoder->icc);
  frame = upright(std::move(frame), decoder->orientation);
  return image;
}

int harmlessHalvings(ImageSize image, ImageSize wanted) {
  // With four pixels left for each one wanted, the final filter removes nearly all that halving did wrong.
  constexpr uint64_t kMargin = 4;
  int halvings = 0;
  for (ImageSize next = image.halved(1);
       next.width >= kMargin * wanted.width && next.height >= kMargin * wanted.height;
       next = next.halved(1)) {
    ++halvings;
  }
  return halvings;
}

}  // namespace karat
