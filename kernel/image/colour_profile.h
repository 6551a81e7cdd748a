// What a file says its samples mean. Karat never converts between profiles; it notices when two conflict.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace karat {

// The default is sRGB, which is also what an untagged picture counts as.
struct ColourProfile {
  // The x and y of white, red, green and blue.
  using Chromaticities = std::array<double, 8>;
  static constexpr Chromaticities kSrgbChromaticities{0.3127, 0.329, 0.64, 0.33, 0.3, 0.6, 0.15, 0.06};
  // Files that mean sRGB say gamma 2.2 to readers that know no better.
  static constexpr double kSrgbGamma = 2.2;

  double gamma = kSrgbGamma;  // light = sample ^ gamma
  Chromaticities chromaticities = kSrgbChromaticities;
  // An ICC profile is known by what it does: the L*a*b* values that it gives to a fixed set of samples.
  std::vector<double> appearance;
  // The tag's own bytes, where Karat cannot tell what they do.
  std::string opaqueTag;
  std::string name;  // for messages

  // Any vendor's sRGB profile gives the default. Labels and dates do not tell other profiles apart.
  static ColourProfile fromIcc(std::string_view icc);

  bool agreesWith(const ColourProfile& other) const;
  bool isSrgb() const { return agreesWith({}); }
  std::string describe() const;
};

}  // namespace karat
