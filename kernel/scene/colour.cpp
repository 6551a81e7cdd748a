// Reads the sRGB colours of CSS Color 4. The arithmetic is exactly rounded and no locale is consulted, so a
// string is the same colour on every machine.
#include "kernel/scene/colour.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <numbers>

#include "kernel/scene/colour_names.h"

namespace karat {
namespace {

constexpr bool isCssSpace(char c) { return c == ' ' || c == '\t' || c == '\n' || c == '\r' || c == '\f'; }
constexpr bool isAsciiDigit(char c) { return c >= '0' && c <= '9'; }
constexpr char asciiLower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + ('a' - 'A')) : c; }
constexpr bool isAsciiLetter(char c) { return asciiLower(c) >= 'a' && asciiLower(c) <= 'z'; }

bool isKeyword(std::string_view text, std::string_view keyword) {
  return std::ranges::equal(text, keyword, {}, asciiLower);
}

constexpr uint8_t kNotHex = 0x10;
constexpr auto kHexValues = [] {
  std::array<uint8_t, 256> values{};
  for (int c = 0; c < 256; ++c) {
    const char lower = asciiLower(static_cast<char>(c));
    values[c] = isAsciiDigit(lower) ? lower - '0' : lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : kNotHex;
  }
  return values;
}();

// The count is a constant so that the loop unrolls, without a branch for each digit.
template <size_t kDigits>
std::optional<uint32_t> parseHexDigits(const char* digits) {
  uint32_t rgba = 0;
  uint32_t seen = 0;
  for (size_t i = 0; i < kDigits; ++i) {
    const uint32_t value = kHexValues[static_cast<uint8_t>(digits[i])];
    seen |= value;
    rgba = kDigits <= 4 ? rgba << 8 | value * 0x11 : rgba << 4 | value;
  }
  if (seen & kNotHex) return std::nullopt;
  return kDigits % 3 == 0 ? rgba << 8 | 0xff : rgba;
}

std::optional<uint32_t> parseHex(std::string_view digits) {
  if (digits.size() == 6) return parseHexDigits<6>(digits.data());
  if (digits.size() == 8) return parseHexDigits<8>(digits.data());
  if (digits.size() == 3) return parseHexDigits<3>(digits.data());
  if (digits.size() == 4) return parseHexDigits<4>(digits.data());
  return std::nullopt;
}

std::optional<uint32_t> parseColourName(std::string_view text) {
  const auto* found = std::ranges::partition_point(kNamedColours, [&](const NamedColour& colour) {
    return std::ranges::lexicographical_compare(colour.name, text, {}, {}, asciiLower);
  });
  if (found == kNamedColours.end() || !isKeyword(text, found->name)) return std::nullopt;
  return found->rgba;
}

struct ColourArgument {
  enum class Unit { Number, Percent, Degrees, None };
  double value = 0;
  Unit unit = Unit::Number;
};
using ColourUnit = ColourArgument::Unit;

struct ColourArguments {
  std::array<ColourArgument, 3> channels;
  ColourArgument alpha{1};
  bool commas = false;  // the older syntax, which is stricter about units
};

// Reads what stands between a colour function's brackets.
class ColourArgumentReader {
 public:
  explicit ColourArgumentReader(std::string_view text) : rest_(text) {}

  std::optional<ColourArguments> read() {
    ColourArguments all;
    if (!argument(all.channels[0])) return std::nullopt;
    all.commas = punctuation(',');
    if (!argument(all.channels[1]) || punctuation(',') != all.commas) return std::nullopt;
    if (!argument(all.channels[2])) return std::nullopt;
    if (punctuation(all.commas ? ',' : '/') && !argument(all.alpha)) return std::nullopt;
    takeWhile(isCssSpace);
    if (!rest_.empty() || all.alpha.unit == ColourUnit::Degrees || (all.commas && sawNone_))
      return std::nullopt;
    return all;
  }

 private:
  std::string_view takeWhile(bool (*belongs)(char)) {
    const std::string_view taken(rest_.begin(), std::ranges::find_if_not(rest_, belongs));
    rest_.remove_prefix(taken.size());
    return taken;
  }

  bool take(char c) {
    if (!rest_.starts_with(c)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  bool punctuation(char c) {
    takeWhile(isCssSpace);
    return take(c);
  }

  bool number(double& value) {
    const bool negative = take('-');
    if (!negative) take('+');
    // from_chars also takes "inf", "nan" and "1.", which CSS does not.
    if (rest_.empty() || !(isAsciiDigit(rest_[0]) || rest_[0] == '.')) return false;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    const std::string_view digits(rest_.data(), end);
    const size_t fraction = digits.find('.') + 1;
    if (error != std::errc() ||
        (fraction > 0 && (fraction == digits.size() || !isAsciiDigit(digits[fraction])))) {
      return false;
    }
    rest_.remove_prefix(digits.size());
    // Keeps later products finite. Browsers hold these numbers as floats, and clamp them likewise.
    value = std::min(value, 3e38);
    if (negative) value = -value;
    return true;
  }

  // A name runs on through digits and hyphens, so "1deg2" is not two arguments.
  std::string_view name() {
    if (rest_.empty() || !isAsciiLetter(rest_[0])) return {};
    return takeWhile([](char c) { return isAsciiLetter(c) || isAsciiDigit(c) || c == '-'; });
  }

  bool argument(ColourArgument& out) {
    takeWhile(isCssSpace);
    if (const std::string_view word = name(); !word.empty()) {
      out = {0, ColourUnit::None};
      sawNone_ = true;
      return isKeyword(word, "none");
    }
    if (!number(out.value)) return false;
    if (take('%')) {
      out.unit = ColourUnit::Percent;
      return true;
    }
    const std::string_view unit = name();
    if (unit.empty()) return true;
    constexpr std::array<std::pair<std::string_view, double>, 4> kDegreesPer{
        {{"deg", 1}, {"grad", 0.9}, {"rad", 180 / std::numbers::pi}, {"turn", 360}}};
    for (const auto& [keyword, degrees] : kDegreesPer) {
      if (!isKeyword(unit, keyword)) continue;
      out = {out.value * degrees, ColourUnit::Degrees};
      return true;
    }
    return false;
  }

  std::string_view rest_;
  bool sawNone_ = false;
};

// Red, green and blue, each from 0 to 255.
using ColourLevels = std::array<double, 3>;

uint32_t nearestLevel(double level) {
  // A level that is a half in decimal, such as 10% of 255, rounds up even if binary left it just under.
  constexpr double kHalf = 0.5 + 1e-9;
  return static_cast<uint32_t>(std::clamp(level, 0.0, 255.0) + kHalf);
}

std::optional<ColourLevels> levelsFromRgb(const ColourArguments& arguments) {
  ColourLevels levels{};
  for (size_t i = 0; i < 3; ++i) {
    const auto [value, unit] = arguments.channels[i];
    if (unit == ColourUnit::Degrees || (arguments.commas && unit != arguments.channels[0].unit))
      return std::nullopt;
    levels[i] = unit == ColourUnit::Percent ? value * 255 / 100 : value;
  }
  return levels;
}

// Each channel runs from `least` to `most` (0 to 1) as the hue comes round to it.
ColourLevels levelsFromHue(double degrees, double least, double most) {
  const double sixths = std::fmod(degrees, 360) / 60 + 6;
  ColourLevels levels{};
  for (size_t i = 0; i < 3; ++i) {
    const double fromOpposite = std::abs(std::fmod(sixths + 6 - 2.0 * i, 6) - 3);
    levels[i] = 255 * (least + (most - least) * std::clamp(fromOpposite - 1, 0.0, 1.0));
  }
  return levels;
}

bool isHueAndTwoShares(const ColourArguments& arguments) {
  const auto isShare = [&](const ColourArgument& argument) {
    return arguments.commas ? argument.unit == ColourUnit::Percent : argument.unit != ColourUnit::Degrees;
  };
  const auto& [hue, first, second] = arguments.channels;
  return hue.unit != ColourUnit::Percent && isShare(first) && isShare(second);
}

std::optional<ColourLevels> levelsFromHsl(const ColourArguments& arguments) {
  if (!isHueAndTwoShares(arguments)) return std::nullopt;
  const double saturation = std::clamp(arguments.channels[1].value / 100, 0.0, 1.0);
  const double lightness = std::clamp(arguments.channels[2].value / 100, 0.0, 1.0);
  const double swing = saturation * std::min(lightness, 1 - lightness);
  return levelsFromHue(arguments.channels[0].value, lightness - swing, lightness + swing);
}

std::optional<ColourLevels> levelsFromHwb(const ColourArguments& arguments) {
  if (arguments.commas || !isHueAndTwoShares(arguments)) return std::nullopt;
  const double white = std::max(arguments.channels[1].value / 100, 0.0);
  const double black = std::max(arguments.channels[2].value / 100, 0.0);
  const double whole = std::max(white + black, 1.0);
  return levelsFromHue(arguments.channels[0].value, white / whole, 1 - black / whole);
}

std::optional<uint32_t> parseColourFunction(std::string_view text) {
  const size_t open = text.find('(');
  if (open == std::string_view::npos) return std::nullopt;
  const auto arguments = ColourArgumentReader(text.substr(open + 1, text.size() - open - 2)).read();
  if (!arguments) return std::nullopt;

  const std::string_view function = text.substr(0, open);
  std::optional<ColourLevels> levels;
  if (isKeyword(function, "rgb") || isKeyword(function, "rgba")) levels = levelsFromRgb(*arguments);
  if (isKeyword(function, "hsl") || isKeyword(function, "hsla")) levels = levelsFromHsl(*arguments);
  if (isKeyword(function, "hwb")) levels = levelsFromHwb(*arguments);
  if (!levels) return std::nullopt;

  const auto [red, green, blue] = *levels;
  const double alpha =
      arguments->alpha.value * 255 / (arguments->alpha.unit == ColourUnit::Percent ? 100 : 1);
  return nearestLevel(red) << 24 | nearestLevel(green) << 16 | nearestLevel(blue) << 8 | nearestLevel(alpha);
}

}  // namespace

std::optional<uint32_t> parseCssColour(std::string_view text) {
  while (!text.empty() && isCssSpace(text.front())) text.remove_prefix(1);
  while (!text.empty() && isCssSpace(text.back())) text.remove_suffix(1);
  if (text.starts_with('#')) return parseHex(text.substr(1));
  return text.ends_with(')') ? parseColourFunction(text) : parseColourName(text);
}

}  // namespace karat
