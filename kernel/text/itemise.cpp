#include "kernel/text/itemise.h"

#include <fribidi.h>
#include <utf8proc.h>

#include <algorithm>

#include "kernel/base/error.h"
#include "kernel/base/scratch.h"

namespace karat {
namespace {

// A run this long ends at its next space, so that threads can share a paragraph.
constexpr uint32_t kLongRun = 512;
// The shaper's time grows with the square of a cluster's marks. Unicode's stream-safe text has at most 30.
constexpr uint32_t kLongestCluster = 256;
// No character before these extends a cluster, or runs right to left.
constexpr uint32_t kFirstMark = 0x300;
constexpr uint32_t kFirstRightToLeft = 0x590;

bool isLineBreak(uint32_t character) {
  return (character >= '\n' && character <= '\r') || character == 0x85 || character == 0x2028 ||
         character == 0x2029;
}

void decodeText(std::string_view text, std::vector<uint32_t>& characters) {
  characters.resize(text.size());
  uint32_t* next = characters.data();
  const auto* const bytes = reinterpret_cast<const utf8proc_uint8_t*>(text.data());
  for (size_t offset = 0; offset < text.size();) {
    utf8proc_int32_t character = bytes[offset];
    const utf8proc_ssize_t size =
        character < 0x80 ? 1
                         : utf8proc_iterate(bytes + offset,
                                            static_cast<utf8proc_ssize_t>(text.size() - offset), &character);
    if (size < 0) fail(ErrorCode::BadInput, "text: is not UTF-8 at byte {}", offset);
    offset += static_cast<size_t>(size);
    if (character == '\r' && offset < text.size() && bytes[offset] == '\n') ++offset;
    *next++ = isLineBreak(character) ? '\n' : character;
  }
  characters.resize(static_cast<size_t>(next - characters.data()));
}

// FriBidi reads each isolate to its end, so nesting multiplies its time. Unicode ignores any deeper.
void checkIsolates(std::span<const FriBidiCharType> types) {
  constexpr int kDeepestIsolate = 125;
  int depth = 0;
  for (const FriBidiCharType type : types) {
    if (type == FRIBIDI_TYPE_PDI) {
      depth = std::max(depth - 1, 0);
    } else if (FRIBIDI_IS_ISOLATE(type) && ++depth > kDeepestIsolate) {
      fail(ErrorCode::OverLimit, "text: nests directional isolates over the limit of {}", kDeepestIsolate);
    }
  }
}

// Returns whether the paragraph runs right to left. `levels` is left empty where all are 0.
bool resolveLevels(Characters paragraph, BaseDirection direction, std::vector<FriBidiLevel>& levels) {
  recycle(levels);
  const bool forced = direction == BaseDirection::RightToLeft;
  if (paragraph.empty() ||
      (!forced && std::ranges::all_of(paragraph, [](uint32_t c) { return c < kFirstRightToLeft; }))) {
    return forced;
  }
  const auto count = static_cast<FriBidiStrIndex>(paragraph.size());
  std::vector<FriBidiCharType> types(paragraph.size());
  fribidi_get_bidi_types(paragraph.data(), count, types.data());
  if (!forced && std::ranges::none_of(types, [](FriBidiCharType type) {
        return FRIBIDI_IS_RTL(type) || FRIBIDI_IS_ARABIC(type);
      })) {
    return false;
  }
  checkIsolates(types);
  std::vector<FriBidiBracketType> brackets(paragraph.size());
  fribidi_get_bracket_types(paragraph.data(), count, types.data(), brackets.data());
  FriBidiParType base = forced                               ? FRIBIDI_PAR_RTL
                        : direction == BaseDirection::Detect ? FRIBIDI_PAR_ON
                                                             : FRIBIDI_PAR_LTR;
  levels.resize(paragraph.size());
  if (fribidi_get_par_embedding_levels_ex(types.data(), brackets.data(), count, &base, levels.data()) == 0) {
    fail(ErrorCode::Fault, "FriBidi ran out of memory");
  }
  return FRIBIDI_IS_RTL(base);
}

uint32_t endOfCluster(Characters paragraph, uint32_t begin) {
  uint32_t end = begin + 1;
  if (end == paragraph.size() || (paragraph[begin] < kFirstMark && paragraph[end] < kFirstMark)) return end;
  utf8proc_int32_t state = 0;
  while (end < paragraph.size() &&
         !utf8proc_grapheme_break_stateful(static_cast<utf8proc_int32_t>(paragraph[end - 1]),
                                           static_cast<utf8proc_int32_t>(paragraph[end]), &state)) {
    if (++end - begin > kLongestCluster) {
      fail(ErrorCode::OverLimit, "text: has a letter with marks over the limit of {} characters",
           kLongestCluster);
    }
  }
  return end;
}

// Common for what scripts share, such as spaces, digits and punctuation.
hb_script_t scriptOf(uint32_t character) {
  if (character < 0x80) return (character | 0x20) - 'a' < 26 ? HB_SCRIPT_LATIN : HB_SCRIPT_COMMON;
  const hb_script_t script = hb().unicode_script(hb().unicode_funcs_get_default(), character);
  return script == HB_SCRIPT_INHERITED || script == HB_SCRIPT_UNKNOWN ? HB_SCRIPT_COMMON : script;
}

// Shared characters take the script before them, or at a paragraph's start the one after.
hb_script_t firstScript(Characters paragraph) {
  for (const uint32_t character : paragraph) {
    if (const hb_script_t script = scriptOf(character); script != HB_SCRIPT_COMMON) return script;
  }
  return HB_SCRIPT_LATIN;
}

void appendRuns(Characters paragraph, uint32_t offset, FontList fonts, std::span<const FriBidiLevel> levels,
                std::vector<TextRun>& runs) {
  const Font* const first = fonts[0]->kind() == ListedFont::Kind::Emoji ? nullptr : &fonts[0]->font();
  hb_script_t script = firstScript(paragraph);
  TextRun* run = nullptr;
  for (uint32_t begin = 0, end = 0; begin < paragraph.size(); begin = end) {
    end = endOfCluster(paragraph, begin);
    const Characters cluster = paragraph.subspan(begin, end - begin);
    const uint32_t base = cluster[0];
    if (const hb_script_t own = scriptOf(base); own != HB_SCRIPT_COMMON) script = own;

    TextRun next{
        {offset + begin, offset + end}, fonts[0], script, levels.empty() ? int8_t{0} : levels[begin]};
    if (cluster.size() > 1 || base >= 0x80 || !first || !first->covers(base)) {
      if (run && std::ranges::all_of(cluster, isIgnorable)) {
        next.font = run->font;
      } else {
        const bool emoji = isEmoji(cluster);
        next.font = chooseFont(fonts, cluster, emoji);
        if (emoji) next.script = HB_SCRIPT_COMMON;
      }
    }

    if (run && run->font == next.font && run->script == next.script && run->level == next.level &&
        base != '\t' && paragraph[begin - 1] != '\t' &&
        (run->characters.size() < kLongRun || paragraph[begin - 1] != ' ')) {
      run->characters.end = next.characters.end;
    } else {
      run = &runs.emplace_back(next);
    }
  }
}

}  // namespace

void itemise(std::string_view text, FontList fonts, BaseDirection direction, const Cancellation& cancellation,
             ItemisedText& out) {
  thread_local Scratch<std::vector<FriBidiLevel>> ownLevels;
  std::vector<FriBidiLevel>& levels = *ownLevels;
  recycle(out.characters);
  recycle(out.runs);
  recycle(out.paragraphs);
  decodeText(text, out.characters);

  const Characters all = out.characters;
  // A break at the very end, as a text file has, starts no further paragraph.
  for (uint32_t begin = 0; begin < all.size();) {
    if (out.paragraphs.size() % 256 == 255) cancellation.throwIfFired();
    const auto end = static_cast<uint32_t>(std::find(all.begin() + begin, all.end(), '\n') - all.begin());
    const Characters paragraph = all.subspan(begin, end - begin);
    const auto firstRun = static_cast<uint32_t>(out.runs.size());
    const bool rightToLeft = resolveLevels(paragraph, direction, levels);
    appendRuns(paragraph, begin, fonts, levels, out.runs);
    out.paragraphs.push_back({{begin, end}, {firstRun, static_cast<uint32_t>(out.runs.size())}, rightToLeft});
    begin = end + 1;
  }
}

}  // namespace karat
