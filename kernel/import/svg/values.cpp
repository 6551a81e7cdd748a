#include "kernel/import/svg/values.h"

#include <algorithm>
#include <array>
#include <span>

#include "kernel/base/portable_math.h"
#include "kernel/outline/decimal.h"

namespace karat::svg {
namespace {

bool isLetter(char c) { return lowerCase(c) >= 'a' && lowerCase(c) <= 'z'; }

template <typename T>
std::optional<T> parseWhole(std::string_view text, std::optional<T> (Scanner::*read)()) {
  Scanner scanner(text);
  const std::optional<T> value = (scanner.*read)();
  return scanner.done() ? value : std::nullopt;
}

template <typename T>
bool parseList(std::string_view text, std::optional<T> (Scanner::*read)(), std::vector<T>& values) {
  values.clear();
  for (Scanner scanner(text); !scanner.done(); scanner.take(',')) {
    const std::optional<T> value = (scanner.*read)();
    if (!value) return false;
    values.push_back(*value);
  }
  return true;
}

double tangentOf(double degrees) {
  const auto [sin, cos] = portable::sinCosDegrees(degrees);
  return cos == 0 ? kLargestValue : sin / cos;
}

std::optional<Affine> transformOf(std::string_view name, std::span<const double> v) {
  const auto is = [&](std::string_view keyword, size_t count) {
    return v.size() == count && isKeyword(name, keyword);
  };
  if (is("matrix", 6)) return Affine{{v[0], v[1]}, {v[2], v[3]}, {v[4], v[5]}};
  if (is("translate", 2)) return Affine::translation({v[0], v[1]});
  if (is("translate", 1) || is("translatex", 1)) return Affine::translation({v[0], 0});
  if (is("translatey", 1)) return Affine::translation({0, v[0]});
  if (is("scale", 1) || is("scale", 2)) return Affine::scaling(v[0], v.back());
  if (is("scalex", 1)) return Affine::scaling(v[0], 1);
  if (is("scaley", 1)) return Affine::scaling(1, v[0]);
  if (is("rotate", 1) || is("rotatez", 1)) return rotation(v[0]);
  if (is("rotate", 3))
    return Affine::translation({v[1], v[2]}) * rotation(v[0]) * Affine::translation({-v[1], -v[2]});
  if (is("skewx", 1) || is("skew", 1)) return Affine{{1, 0}, {tangentOf(v[0]), 1}, {}};
  if (is("skewy", 1)) return Affine{{1, tangentOf(v[0])}, {0, 1}, {}};
  if (is("skew", 2)) return Affine{{1, tangentOf(v[1])}, {tangentOf(v[0]), 1}, {}};
  return std::nullopt;
}

std::optional<Affine> parseTransformFunction(const Function& function) {
  const bool skews = isKeyword(function.name.substr(0, 4), "skew");
  const bool turns = isKeyword(function.name.substr(0, 6), "rotate");
  std::array<double, 6> values{};
  size_t count = 0;
  for (Scanner scanner(function.arguments); !scanner.done(); scanner.take(',')) {
    std::optional<double> value;
    if (skews || (turns && count == 0)) {
      value = scanner.degrees();
    } else if (const std::optional<Length> length = scanner.length();
               length && length->unit == Length::Unit::Pixels) {
      value = length->value;
    }
    if (!value || count == values.size()) return std::nullopt;
    values[count++] = *value;
  }
  return transformOf(function.name, {values.data(), count});
}

// Where the spare room goes, from "Min", "Mid" or "Max".
std::optional<double> parseAlignment(std::string_view text) {
  return parseKeyword<double>(text, {{"min", 0}, {"mid", 0.5}, {"max", 1}});
}

}  // namespace

std::string lowerCase(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = lowerCase(c);
  return lower;
}

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && isSpace(text.front())) text.remove_prefix(1);
  while (!text.empty() && isSpace(text.back())) text.remove_suffix(1);
  return text;
}

std::string_view unquoted(std::string_view text) {
  text = trimmed(text);
  const bool quoted = text.size() >= 2 && (text[0] == '"' || text[0] == '\'') && text.back() == text[0];
  return quoted ? text.substr(1, text.size() - 2) : text;
}

bool isKeyword(std::string_view text, std::string_view keyword) {
  return std::ranges::equal(text, keyword, {}, [](char c) { return lowerCase(c); });
}

bool isOneOf(std::string_view text, std::initializer_list<std::string_view> keywords) {
  return std::ranges::any_of(keywords, [&](std::string_view keyword) { return isKeyword(text, keyword); });
}

std::string_view takeUntil(std::string_view& text, std::string_view marks, char* found) {
  size_t depth = 0;
  char quote = 0;
  size_t end = 0;
  for (; end < text.size(); ++end) {
    const char c = text[end];
    if (isLetter(c) || isDigit(c)) continue;
    if (c == '\\') {
      ++end;
    } else if (quote != 0) {
      if (c == quote) quote = 0;
    } else if (depth == 0 && std::ranges::count(marks, c) != 0) {
      break;
    } else if (c == '"' || c == '\'') {
      quote = c;
    } else if (c == '(' || c == '[' || c == '{') {
      ++depth;
    } else if ((c == ')' || c == ']' || c == '}') && depth > 0) {
      --depth;
    }
  }
  if (found) *found = end < text.size() ? text[end] : '\0';
  const std::string_view before = trimmed(text.substr(0, end));
  text.remove_prefix(std::min(end + 1, text.size()));
  return before;
}

std::string_view takeWord(std::string_view& text) {
  text = trimmed(text);
  return takeUntil(text, " \t\n\r");
}

bool Scanner::done() {
  while (!rest_.empty() && isSpace(rest_[0])) rest_.remove_prefix(1);
  return rest_.empty();
}

bool Scanner::take(char c) {
  if (done() || rest_[0] != c) return false;
  rest_.remove_prefix(1);
  return true;
}

std::string_view Scanner::name() {
  done();
  const auto belongs = [](char c) {
    return isLetter(c) || isDigit(c) || c == '-' || c == '_' || (c & 0x80) != 0;
  };
  const std::string_view word(rest_.begin(), std::ranges::find_if_not(rest_, belongs));
  rest_.remove_prefix(word.size());
  return word;
}

std::string_view Scanner::unit() {
  const std::string_view word =
      rest_.starts_with('%') ? rest_.substr(0, 1)
                             : std::string_view(rest_.begin(), std::ranges::find_if_not(rest_, isLetter));
  rest_.remove_prefix(word.size());
  return word;
}

std::optional<double> Scanner::number() {
  if (done()) return std::nullopt;
  const bool negative = rest_[0] == '-';
  const std::string_view digits = rest_.substr(negative || rest_[0] == '+' ? 1 : 0);
  const size_t first = digits.starts_with('.') ? 1 : 0;
  if (first >= digits.size() || !isDigit(digits[first])) return std::nullopt;
  double value = 0;
  const auto [stop, problem] = readDecimal(digits.data(), digits.data() + digits.size(), value);
  const std::string_view read(digits.data(), stop);
  if (problem != std::errc()) value = contains(read, "-") ? 0 : kLargestValue;
  rest_ = digits.substr(read.size());
  value = value < 1 / kLargestValue ? 0 : std::min(value, kLargestValue);
  return negative ? -value : value;
}

std::optional<Length> Scanner::length() {
  using enum Length::Unit;
  const std::optional<double> value = number();
  if (!value) return std::nullopt;
  const std::string_view suffix = unit();
  if (suffix.empty()) return Length{*value};
  const std::optional<Length> one = parseKeyword<Length>(suffix, {{"px", {1}},
                                                                  {"%", {1, Percent}},
                                                                  {"pt", {96.0 / 72}},
                                                                  {"mm", {96 / 25.4}},
                                                                  {"cm", {96 / 2.54}},
                                                                  {"in", {96}},
                                                                  {"pc", {16}},
                                                                  {"q", {96 / 101.6}},
                                                                  {"em", {1, Em}},
                                                                  {"ex", {0.5, Em}},
                                                                  {"ch", {0.5, Em}},
                                                                  {"rem", {1, Rem}},
                                                                  {"vw", {1, ViewWidth}},
                                                                  {"vh", {1, ViewHeight}},
                                                                  {"vmin", {1, ViewLeast}},
                                                                  {"vmax", {1, ViewMost}}});
  if (!one) return std::nullopt;
  return Length{*value * one->value, one->unit};
}

std::optional<double> Scanner::degrees() {
  const std::optional<double> value = number();
  const std::optional<double> one =
      parseKeyword<double>(unit(), {{"", 1}, {"deg", 1}, {"grad", 0.9}, {"rad", 180 / kPi}, {"turn", 360}});
  if (!value || !one) return std::nullopt;
  return *value * *one;
}

std::optional<Function> Scanner::function() {
  const std::string_view called = name();
  if (called.empty() || !take('(')) return std::nullopt;
  char closing = 0;
  const std::string_view arguments = takeUntil(rest_, ")", &closing);
  if (closing == 0) return std::nullopt;
  return Function{called, arguments};
}

std::optional<double> parseNumber(std::string_view text) { return parseWhole(text, &Scanner::number); }
std::optional<Length> parseLength(std::string_view text) { return parseWhole(text, &Scanner::length); }
std::optional<double> parseDegrees(std::string_view text) { return parseWhole(text, &Scanner::degrees); }

std::optional<double> parseShare(std::string_view text) {
  Scanner scanner(text);
  const std::optional<double> value = scanner.number();
  const double whole = scanner.take('%') ? 100 : 1;
  if (!value || !scanner.done()) return std::nullopt;
  return std::clamp(*value / whole, 0.0, 1.0);
}

bool parseNumbers(std::string_view text, std::vector<double>& numbers) {
  return parseList(text, &Scanner::number, numbers);
}

bool parseLengths(std::string_view text, std::vector<Length>& lengths) {
  return parseList(text, &Scanner::length, lengths);
}

std::optional<std::string_view> parseUrl(std::string_view text) {
  const std::optional<Function> function = parseWhole(text, &Scanner::function);
  if (!function || !isKeyword(function->name, "url")) return std::nullopt;
  return trimmed(unquoted(function->arguments));
}

Affine rotation(double degrees) {
  const auto [sin, cos] = portable::sinCosDegrees(degrees);
  return {{cos, sin}, {-sin, cos}, {}};
}

std::optional<Affine> parseTransform(std::string_view text) {
  Affine product;
  if (isKeyword(trimmed(text), "none")) return product;
  for (Scanner scanner(text); !scanner.done(); scanner.take(',')) {
    const std::optional<Function> function = scanner.function();
    const std::optional<Affine> factor = function ? parseTransformFunction(*function) : std::nullopt;
    if (!factor) return std::nullopt;
    product = product * *factor;
  }
  return product;
}

Point completedSize(Point natural, std::optional<double> width, std::optional<double> height) {
  return {width.value_or(height ? *height * natural.x / natural.y : natural.x),
          height.value_or(width ? *width * natural.y / natural.x : natural.y)};
}

std::optional<Box> parseViewBox(std::string_view text) {
  std::vector<double> v;
  if (!parseNumbers(text, v) || v.size() != 4 || v[2] < 0 || v[3] < 0) return std::nullopt;
  return boxAt({v[0], v[1]}, {v[2], v[3]});
}

Affine fitting(const Box& viewBox, const Box& viewport, std::string_view aspect) {
  std::string_view align = takeWord(aspect);
  if (isKeyword(align, "defer")) align = takeWord(aspect);
  Point scale{sizeOf(viewport).x / sizeOf(viewBox).x, sizeOf(viewport).y / sizeOf(viewBox).y};
  Point share{0.5, 0.5};
  if (!isKeyword(align, "none")) {
    const std::optional<double> across =
        align.size() == 8 ? parseAlignment(align.substr(1, 3)) : std::nullopt;
    const std::optional<double> down = across ? parseAlignment(align.substr(5)) : std::nullopt;
    if (across && down) share = {*across, *down};
    const bool slice = down && isKeyword(trimmed(aspect), "slice");
    scale.x = scale.y = slice ? std::max(scale.x, scale.y) : std::min(scale.x, scale.y);
  }
  const Affine scaled = Affine::scaling(scale.x, scale.y);
  const Point spare = sizeOf(viewport) - scaled(sizeOf(viewBox));
  return Affine::translation(viewport.low + Point{spare.x * share.x, spare.y * share.y} -
                             scaled(viewBox.low)) *
         scaled;
}

}  // namespace karat::svg
