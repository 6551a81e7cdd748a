// The small grammars of SVG's attributes and CSS's values. Each parser gives nothing for an invalid value,
// which its caller then ignores, as the specifications ask.
#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "kernel/outline/outline.h"

namespace karat::svg {

// Browsers hold numbers as floats.
inline constexpr double kLargestValue = 3e38;

inline bool isSpace(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
inline bool isDigit(char c) { return c >= '0' && c <= '9'; }
inline char lowerCase(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + ('a' - 'A')) : c; }
std::string lowerCase(std::string_view text);
std::string_view trimmed(std::string_view text);
std::string_view unquoted(std::string_view text);
inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

// In any letter case. `keyword` is in lower case.
bool isKeyword(std::string_view text, std::string_view keyword);
bool isOneOf(std::string_view text, std::initializer_list<std::string_view> keywords);

template <typename T>
std::optional<T> parseKeyword(std::string_view text,
                              std::initializer_list<std::pair<std::string_view, T>> choices) {
  for (const auto& [keyword, value] : choices) {
    if (isKeyword(text, keyword)) return value;
  }
  return std::nullopt;
}

// Cuts `text` at the first of `marks` that stands outside quotes and brackets. Returns what came before it,
// trimmed, and leaves what comes after it. `found` is set to that mark, or to 0.
std::string_view takeUntil(std::string_view& text, std::string_view marks, char* found = nullptr);
// The same, at white space.
std::string_view takeWord(std::string_view& text);

struct Length {
  enum class Unit : uint8_t { Pixels, Percent, Em, Rem, ViewWidth, ViewHeight, ViewLeast, ViewMost };
  double value = 0;
  Unit unit = Unit::Pixels;

  static constexpr Length percent(double value) { return {value, Unit::Percent}; }
};

struct Function {
  std::string_view name;
  std::string_view arguments;
};

// Each method skips white space first.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_(text) {}

  std::string_view rest() const { return rest_; }
  bool done();
  bool take(char c);
  std::string_view name();
  std::optional<double> number();
  std::optional<Length> length();
  std::optional<double> degrees();
  std::optional<Function> function();

 private:
  std::string_view unit();

  std::string_view rest_;
};

std::optional<double> parseNumber(std::string_view text);
// A number or a percentage, held to between 0 and 1.
std::optional<double> parseShare(std::string_view text);
std::optional<Length> parseLength(std::string_view text);
std::optional<double> parseDegrees(std::string_view text);
// These two stop at the first fault, and say whether there was none.
bool parseNumbers(std::string_view text, std::vector<double>& numbers);
bool parseLengths(std::string_view text, std::vector<Length>& lengths);
// What stands in url(...).
std::optional<std::string_view> parseUrl(std::string_view text);
// In SVG's syntax or CSS's.
std::optional<Affine> parseTransform(std::string_view text);
Affine rotation(double degrees);

inline Point sizeOf(const Box& box) { return box.high - box.low; }
inline Box boxAt(Point corner, Point size) { return {corner, corner + size}; }
inline bool hasArea(const Box& box) { return box.high.x > box.low.x && box.high.y > box.low.y; }
// From the unit square to the box.
inline Affine spanning(const Box& box) { return {{sizeOf(box).x, 0}, {0, sizeOf(box).y}, box.low}; }

// The given sides, and for those that are missing, what the proportions of `natural` make of them.
Point completedSize(Point natural, std::optional<double> width, std::optional<double> height);

// It may be of no size, which hides its content.
std::optional<Box> parseViewBox(std::string_view text);
// Places a view box with an area in a viewport, as the value of a preserveAspectRatio says.
Affine fitting(const Box& viewBox, const Box& viewport, std::string_view aspect);

}  // namespace karat::svg
