#include "kernel/asset/to_srgb.h"

#include <fmt/core.h>

#include <memory>

#include "kernel/base/parallel.h"
#include "kernel/image/colour_profile.h"
#include "kernel/image/little_cms.h"

namespace karat {
namespace {

// Changes the first three bytes of each pixel. False if the profile does not describe such pixels.
bool applyProfile(DecodedImage& image, std::string_view icc, cmsUInt32Number layout) {
  using Profile = std::unique_ptr<void, cmsBool (*)(cmsHPROFILE)>;
  const Profile source(KARAT_LCMS(cmsOpenProfileFromMem)(icc.data(), icc.size()),
                       KARAT_LCMS(cmsCloseProfile));
  if (!source) return false;
  const Profile srgb(KARAT_LCMS(cmsCreate_sRGBProfile)(), KARAT_LCMS(cmsCloseProfile));
  const std::unique_ptr<void, void (*)(cmsHTRANSFORM)> transform(
      KARAT_LCMS(cmsCreateTransform)(source.get(), layout, srgb.get(), TYPE_RGBA_8, INTENT_PERCEPTUAL,
                                     cmsFLAGS_NOCACHE),
      KARAT_LCMS(cmsDeleteTransform));
  if (!transform) return false;

  constexpr size_t kPixelsPerCall = size_t{1} << 16;
  parallelFor(image.frame.pixels.size() / 4, kPixelsPerCall, [&](size_t begin, size_t end) {
    uint8_t* pixels = image.frame.pixels.data() + 4 * begin;
    KARAT_LCMS(cmsDoTransform)(transform.get(), pixels, pixels, end - begin);
  });
  const int version = KARAT_LCMS(cmsGetEncodedCMMversion)();
  image.libraries["lcms2"] = fmt::format("{}.{}", version / 1000, version % 1000 / 10);
  return true;
}

}  // namespace

void convertToSrgb(DecodedImage& image, std::string_view icc) {
  // Converting between two vendors' sRGB would only move a level here and there.
  if (!icc.empty() && !ColourProfile::fromIcc(icc).isSrgb()) applyProfile(image, icc, TYPE_RGBA_8);
}

void convertInksToSrgb(DecodedImage& image, std::string_view icc) {
  const bool converted = !icc.empty() && applyProfile(image, icc, TYPE_CMYK_8_REV);
  for (uint8_t* pixel = image.frame.pixels.begin(); pixel != image.frame.pixels.end(); pixel += 4) {
    for (int channel = 0; channel < 3 && !converted; ++channel) {
      pixel[channel] = (pixel[channel] * pixel[3] + 127) / 255;
    }
    pixel[3] = 255;
  }
}

}  // namespace karat
