#include "kernel/text/fallback.h"

#include <utf8proc.h>

#include <algorithm>

namespace karat {
namespace {

constexpr uint32_t kTextSelector = 0xfe0e;
constexpr uint32_t kEmojiSelector = 0xfe0f;
constexpr uint32_t kKeycap = 0x20e3;
constexpr uint32_t kJoiner = 0x200d;

const utf8proc_property_t& propertiesOf(uint32_t character) {
  return *utf8proc_get_property(static_cast<utf8proc_int32_t>(character));
}

bool holds(Characters cluster, uint32_t character) {
  return std::ranges::find(cluster, character) != cluster.end();
}

bool isSkinTone(uint32_t character) { return character >= 0x1f3fb && character <= 0x1f3ff; }

// Unicode makes every pictograph that is an emoji by default wide. Six more are wide as Japanese signs.
bool isEmojiByDefault(uint32_t pictograph) {
  const bool japaneseSign =
      (pictograph >= 0x3000 && pictograph <= 0x33ff) || pictograph == 0x1f202 || pictograph == 0x1f237;
  return propertiesOf(pictograph).charwidth == 2 && !japaneseSign;
}

// The shaper composes a letter and its marks where a font has only the composed form.
bool coversCluster(const Font& font, Characters cluster) {
  for (size_t i = 0; i < cluster.size();) {
    size_t covered = font.covers(cluster[i]) || isIgnorable(cluster[i]) ? i + 1 : i;
    hb_codepoint_t composed = cluster[i];
    for (size_t next = i + 1; next < cluster.size(); ++next) {
      if (!hb().unicode_compose(hb().unicode_funcs_get_default(), composed, cluster[next], &composed)) break;
      if (font.covers(composed)) covered = next + 1;
    }
    if (covered == i) return false;
    i = covered;
  }
  return true;
}

}  // namespace

bool isIgnorable(char32_t character) { return propertiesOf(character).ignorable; }

bool isEmoji(Characters cluster) {
  const uint32_t base = cluster[0];
  if (holds(cluster, kTextSelector)) return false;
  if (base < 0x80) return holds(cluster, kKeycap);
  const unsigned boundClass = propertiesOf(base).boundclass;
  if (boundClass == UTF8PROC_BOUNDCLASS_REGIONAL_INDICATOR) return true;
  return boundClass == UTF8PROC_BOUNDCLASS_EXTENDED_PICTOGRAPHIC &&
         (isEmojiByDefault(base) || holds(cluster, kEmojiSelector) || holds(cluster, kJoiner) ||
          std::ranges::any_of(cluster, isSkinTone));
}

ListedFont* chooseFont(FontList fonts, Characters cluster, bool emoji) {
  using Kind = ListedFont::Kind;
  const auto firstCovering = [&](Characters characters, auto suits) -> ListedFont* {
    const auto found = std::ranges::find_if(fonts, [&](ListedFont* listed) {
      return suits(listed->kind()) && coversCluster(listed->font(), characters);
    });
    return found == fonts.end() ? nullptr : *found;
  };
  // Some fonts give control characters a blank glyph, which would hide them.
  if (propertiesOf(cluster[0]).category == UTF8PROC_CATEGORY_CC) return fonts[0];

  ListedFont* chosen = nullptr;
  if (emoji || holds(cluster, kTextSelector)) {
    chosen = firstCovering(cluster, [&](Kind kind) { return (kind != Kind::Plain) == emoji; });
  }
  const auto usual = [&](Kind kind) { return kind != Kind::Emoji || cluster[0] >= 0x80; };
  if (!chosen) chosen = firstCovering(cluster, usual);
  if (!chosen) chosen = firstCovering(cluster.first(1), usual);
  return chosen ? chosen : fonts[0];
}

}  // namespace karat
