#include "kernel/import/svg/fonts.h"

#include <algorithm>

#include "kernel/base/printable.h"
#include "kernel/import/svg/data_url.h"

namespace karat::svg {
namespace {

constexpr size_t kMostFamilies = 16;
constexpr double kLeastBoldWeight = 600;

// For a family that means one of the default fonts.
std::optional<std::string_view> defaultFontNamed(std::string_view family) {
  if (isOneOf(family,
              {"sans-serif", "sans", "system-ui", "ui-sans-serif", "dejavu sans", "bitstream vera sans"}))
    return "sans";
  if (isOneOf(family, {"serif", "ui-serif", "dejavu serif", "bitstream vera serif"})) return "serif";
  if (isOneOf(family, {"monospace", "ui-monospace", "dejavu sans mono", "bitstream vera sans mono"}))
    return "mono";
  return parseKeyword<std::string_view>(
      family, {{"emoji", "emoji"}, {"noto color emoji", "emoji"}, {"noto sans cjk jp", "cjk"}});
}

std::string_view defaultFontLike(std::string_view family) {
  const auto has = [&](std::initializer_list<std::string_view> parts) {
    return std::ranges::any_of(parts, [&](std::string_view part) { return contains(family, part); });
  };
  if (has({"mono", "courier", "consol", "menlo", "monaco", "code"})) return "mono";
  return !has({"sans"}) && has({"serif", "times", "roman", "georgia", "garamond", "palatino", "cambria",
                                "minion", "baskerville"})
             ? "serif"
             : "sans";
}

// The first of a list of sources that is TrueType or OpenType, and lies in the document.
std::optional<std::string> embeddedFont(std::string_view sources) {
  using namespace std::string_view_literals;
  while (!sources.empty()) {
    std::string_view source = takeUntil(sources, ",");
    std::optional<std::string> bytes = readDataUrl(parseUrl(takeWord(source)).value_or(""));
    const std::string_view magic = bytes ? std::string_view(*bytes).substr(0, 4) : "";
    if (magic == "\0\1\0\0"sv || magic == "OTTO" || magic == "true" || magic == "ttcf") return bytes;
  }
  return std::nullopt;
}

void writeFeatures(const Style& style, v1::Text& text) {
  if (!style.kerning) text.add_features("-kern");
  if (!style.ligatures) text.add_features("-liga");
  for (std::string_view list = style.fontFeatures.substr(0, 1000);
       !list.empty() && text.features_size() < 16;) {
    std::string_view feature = takeUntil(list, ",");
    const std::string_view tag = unquoted(takeWord(feature));
    const double value =
        isKeyword(trimmed(feature), "off") ? 0 : std::clamp(parseNumber(feature).value_or(1), 0.0, 255.0);
    if (tag.size() == 4 && Scanner(tag).name() == tag &&
        std::ranges::none_of(tag, [](char c) { return c == '-' || (c & 0x80) != 0; }))
      text.add_features(fmt::format("{}={}", tag, static_cast<int>(value)));
  }
  const std::string_view language = style.language;
  if (language.size() <= 16 && Scanner(language).name() == language &&
      std::ranges::none_of(language, [](char c) { return (c & 0x80) != 0; }))
    text.set_language(std::string(language));
}

}  // namespace

FontChoice& FontChoice::of(Translation& translation) {
  if (!translation.fonts) translation.fonts = std::make_unique<FontChoice>(translation);
  return *translation.fonts;
}

FontChoice::FontChoice(Translation& translation) : translation_(translation) {
  // In order of name, since a map's own order varies.
  const auto& supplied = translation.import.options.fonts();
  std::set<std::string> names;
  for (const auto& entry : supplied) names.insert(entry.first);
  for (const std::string& name : names) {
    std::string family = lowerCase(name);
    const auto takeSuffix = [&](std::string_view suffix) {
      const bool has = family.ends_with(suffix);
      if (has) family.resize(family.size() - suffix.size());
      return has;
    };
    Face face{.asset = fmt::format("font {}", name), .italic = takeSuffix(" italic")};
    face.bold = takeSuffix(" bold");
    addFace(family, face, supplied.at(name));
    if (face.bold || face.italic) faces_.emplace(lowerCase(name), face);
  }
  for (const FontFace& rule : translation.fontFaces) {
    std::optional<std::string> bytes = embeddedFont(rule.sources);
    if (!bytes) continue;
    v1::Asset asset;
    asset.set_data(std::move(*bytes));
    addFace(lowerCase(rule.family),
            {fmt::format("font-{}", ++translation.import.embeddedFonts),
             isKeyword(rule.weight, "bold") || Scanner(rule.weight).number() >= kLeastBoldWeight,
             isOneOf(rule.style, {"italic", "oblique"})},
            asset);
  }
  assets_.emplace(holder_);
}

void FontChoice::addFace(std::string_view family, Face face, const v1::Asset& source) {
  (*holder_.mutable_assets())[face.asset] = source;
  faces_.emplace(family, std::move(face));
}

std::vector<std::string> FontChoice::choose(const Element& element, std::string_view families, bool bold,
                                            bool italic) {
  std::vector<std::string> fonts;
  std::string_view missing;  // the first family, if it is
  for (size_t count = 0; !families.empty() && count < kMostFamilies; ++count) {
    const std::string_view name = unquoted(takeUntil(families, ","));
    const auto [begin, end] = faces_.equal_range(lowerCase(name));
    const auto misfit = [&](const auto& entry) {
      return (entry.second.italic != italic ? 2 : 0) + (entry.second.bold != bold ? 1 : 0);
    };
    if (begin != end) {
      const std::string& asset = std::ranges::min_element(begin, end, {}, misfit)->second.asset;
      auto& assets = *translation_.import.scene.mutable_assets();
      if (!assets.contains(asset)) assets[asset] = holder_.assets().at(asset);
      fonts.push_back(asset);
    } else if (const std::optional<std::string_view> font = defaultFontNamed(name)) {
      if (std::ranges::count(fonts, *font) == 0) fonts.emplace_back(*font);
    } else if (count == 0) {
      missing = name.substr(0, 80);
    }
  }
  // Browsers start with a serif.
  if (fonts.empty()) fonts.emplace_back(missing.empty() ? "serif" : defaultFontLike(lowerCase(missing)));
  if (!missing.empty()) {
    translation_.import.warn(
        fmt::format("the font family \"{}\" is not supplied, so {} stands in for it", printable(missing),
                    holder_.assets().contains(fonts[0]) ? printable(fonts[0])
                                                        : fmt::format("the default font \"{}\"", fonts[0])));
  }
  translation_.spend(element, 1);
  return fonts;
}

void FontChoice::writeFont(const Element& element, const Style& style, v1::Text& text) {
  constexpr size_t kLongestList = 1000;
  text.set_size(style.fontSize);
  text.set_bold(style.fontWeight >= kLeastBoldWeight);
  text.set_italic(style.italic);
  const std::string_view families = style.fontFamily.substr(0, kLongestList);
  const auto [entry, isNew] = chosen_.try_emplace({families, text.bold(), text.italic()});
  if (isNew) entry->second = choose(element, families, text.bold(), text.italic());
  for (const std::string& font : entry->second) text.add_fonts(font);
  writeFeatures(style, text);
}

TextMetrics FontChoice::measure(const Element& element, const v1::Text& text) {
  try {
    return measureText(text, *assets_);
  } catch (const Error& error) {
    translation_.document.refuse(error.code(), element,
                                 fmt::format("<{}>: {}", element.name(), error.what()));
  }
}

}  // namespace karat::svg
