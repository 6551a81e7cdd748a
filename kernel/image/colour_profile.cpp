#include "kernel/image/colour_profile.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <span>

#include "kernel/image/little_cms.h"

namespace karat {
namespace {

using IccProfile = std::unique_ptr<void, cmsBool (*)(cmsHPROFILE)>;

bool within(double tolerance, std::span<const double> a, std::span<const double> b) {
  return std::ranges::equal(a, b, [&](double x, double y) { return std::abs(x - y) <= tolerance; });
}

// Empty if the profile is not one for RGB or grey pictures.
std::vector<double> appearanceUnder(const IccProfile& profile, bool greysOnly) {
  // The dark steps tell sRGB's curve from a plain power.
  constexpr std::array kSteps{0.0F, 0.04F, 0.1F, 0.25F, 0.5F, 0.75F, 1.0F};
  const bool grey = KARAT_LCMS(cmsGetColorSpace)(profile.get()) == cmsSigGrayData;
  std::vector<float> samples;
  for (const float step : kSteps) {
    samples.insert(samples.end(), grey ? 1 : 3, step);
    if (!greysOnly) samples.insert(samples.end(), {step, 0, 0, 0, step, 0, 0, 0, step});
  }

  const IccProfile lab(KARAT_LCMS(cmsCreateLab4Profile)(nullptr), KARAT_LCMS(cmsCloseProfile));
  const std::unique_ptr<void, void (*)(cmsHTRANSFORM)> labFromSamples(
      KARAT_LCMS(cmsCreateTransform)(profile.get(), grey ? TYPE_GRAY_FLT : TYPE_RGB_FLT, lab.get(),
                                     TYPE_Lab_DBL, INTENT_RELATIVE_COLORIMETRIC, cmsFLAGS_NOOPTIMIZE),
      KARAT_LCMS(cmsDeleteTransform));
  if (!labFromSamples) return {};
  const size_t count = samples.size() / (grey ? 1 : 3);
  std::vector<double> appearance(3 * count);
  KARAT_LCMS(cmsDoTransform)(labFromSamples.get(), samples.data(), appearance.data(), count);
  return appearance;
}

// About one 8-bit level. Vendors' editions of one profile are closer than this.
constexpr double kLabTolerance = 0.4;

}  // namespace

ColourProfile ColourProfile::fromIcc(std::string_view icc) {
  ColourProfile result;
  if (const IccProfile profile{KARAT_LCMS(cmsOpenProfileFromMem)(icc.data(), icc.size()),
                               KARAT_LCMS(cmsCloseProfile)}) {
    const bool grey = KARAT_LCMS(cmsGetColorSpace)(profile.get()) == cmsSigGrayData;
    result.appearance = appearanceUnder(profile, grey);
    const IccProfile srgb(KARAT_LCMS(cmsCreate_sRGBProfile)(), KARAT_LCMS(cmsCloseProfile));
    if (within(kLabTolerance, result.appearance, appearanceUnder(srgb, grey))) return {};

    std::array<char, 80> label{};
    KARAT_LCMS(cmsGetProfileInfoASCII)
    (profile.get(), cmsInfoDescription, "en", "US", label.data(), label.size() - 1);
    // The label ends up in messages, which must be valid UTF-8 and safe on a terminal.
    std::ranges::replace_if(
        label, [](char c) { return c != 0 && (c < ' ' || c > '~'); }, '?');
    result.name = fmt::format("the ICC profile \"{}\"", label.data());
  }
  if (result.appearance.empty() || !within(0, result.appearance, result.appearance)) {
    return {.opaqueTag = std::string(icc), .name = "an unreadable ICC profile"};
  }
  return result;
}

bool ColourProfile::agreesWith(const ColourProfile& other) const {
  // Writers round these differently: 0.45455, 0.45454 and 0.45453 all mean a gamma of 2.2.
  return std::abs(gamma - other.gamma) <= 0.002 * gamma &&
         within(0.001, chromaticities, other.chromaticities) &&
         within(kLabTolerance, appearance, other.appearance) && opaqueTag == other.opaqueTag;
}

std::string ColourProfile::describe() const {
  if (!name.empty()) return name;
  if (isSrgb()) return "sRGB";
  std::string curve = fmt::format("gamma {:.3g}", gamma);
  if (within(0.001, chromaticities, kSrgbChromaticities)) return curve;
  return fmt::format("{} with chromaticities {:.4g}", curve, fmt::join(chromaticities, " "));
}

}  // namespace karat
