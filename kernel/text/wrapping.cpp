#include "kernel/text/wrapping.h"

#include <linebreak.h>

#include <algorithm>
#include <cmath>

#include "kernel/base/scratch.h"
#include "kernel/base/shared_library.h"

namespace karat {
namespace {

constexpr double kSpacesPerTab = 8;

// A line may end with any number of these, beyond its width.
bool hangs(uint32_t character) {
  return character == ' ' || character == '\t' || character == 0x3000 ||
         (character >= 0x2000 && character <= 0x200a && character != 0x2007);
}

struct Measure {
  double advance = 0;                // of the cluster that starts at this character
  const TextRun* cluster = nullptr;  // its run, or null if none starts here
};

void measureParagraph(const ItemisedText& text, const ShapedText& shaped, const Paragraph& paragraph,
                      std::vector<Measure>& measures) {
  recycle(measures);
  measures.resize(paragraph.characters.size());
  for (uint32_t index = paragraph.runs.begin; index < paragraph.runs.end; ++index) {
    const TextRun& run = text.runs[index];
    measures[run.characters.begin - paragraph.characters.begin].cluster = &run;
    for (const ShapedGlyph& glyph : shaped.glyphsOf(index)) {
      Measure& measure = measures[glyph.cluster - paragraph.characters.begin];
      measure = {measure.advance + glyph.advance, &run};
    }
  }
}

// libunibreak 1.1 aborts at a flag's letters and at U+FFFF, and predates most emoji. Emoji break as
// ideographs do, and the caller never breaks inside a cluster, so an ideograph serves for them in any
// release.
uint32_t standInForBreaking(uint32_t character) {
  constexpr uint32_t kIdeograph = 0x4e00;
  const bool emoji =
      (character >= 0x1f1e6 && character <= 0x1f64f) || (character >= 0x1f680 && character <= 0x1f6ff) ||
      (character >= 0x1f7e0 && character <= 0x1f7ff) || (character >= 0x1f90c && character <= 0x1faff);
  return emoji || character == 0xffff ? kIdeograph : character;
}

const SharedLibrary& unibreak() {
  static const SharedLibrary library(KARAT_UNIBREAK_FILE, "wrapping text needs libunibreak");
  return library;
}

void findBreaks(Characters characters, std::vector<char>& breaksAfter) {
  [[maybe_unused]] static const bool ready = (KARAT_FUNCTION_IN(unibreak, init_linebreak)(), true);
  recycle(breaksAfter);
  breaksAfter.resize(characters.size());
  thread_local Scratch<std::vector<uint32_t>> ownStandIns;
  std::vector<uint32_t>& standIns = *ownStandIns;
  recycle(standIns);
  standIns.resize(characters.size());
  std::ranges::transform(characters, standIns.begin(), standInForBreaking);
  const auto markBreaks = KARAT_FUNCTION_IN(unibreak, set_linebreaks_utf32);
  markBreaks(standIns.data(), standIns.size(), nullptr, breaksAfter.data());
}

}  // namespace

double nextTabStop(double x, const TextStyle& style) {
  const Font& font = style.fonts[0]->font();
  const double space = font.advanceOf(font.glyphFor(' ')) * style.size + style.letterSpacing;
  if (!(space > 1e-9)) return x;
  // A tab is at least half a space wide, so rounding cannot make one vanish.
  return (std::floor((x / space + 0.5) / kSpacesPerTab) + 1) * kSpacesPerTab * space;
}

ShapedGlyph hyphenOf(const TextRun& run, const TextStyle& style) {
  const Font& font = run.font->font();
  const uint32_t id = font.glyphFor('-');
  return {static_cast<uint16_t>(id),
          false,
          run.characters.end - 1,
          font.advanceOf(id) * style.size + letterSpacingOf(run, style),
          {}};
}

void wrapParagraph(const ItemisedText& text, const ShapedText& shaped, const Paragraph& paragraph,
                   const TextStyle& style, std::vector<TextLine>& lines) {
  const uint32_t offset = paragraph.characters.begin;
  const uint32_t count = paragraph.characters.size();
  if (style.width == 0 || count == 0) return lines.push_back({paragraph.characters});

  thread_local Scratch<std::vector<Measure>> ownMeasures;
  std::vector<Measure>& measures = *ownMeasures;
  thread_local Scratch<std::vector<char>> ownBreaksAfter;
  std::vector<char>& breaksAfter = *ownBreaksAfter;
  const Characters characters = Characters(text.characters).subspan(offset, count);
  measureParagraph(text, shaped, paragraph, measures);
  findBreaks(characters, breaksAfter);
  const double room = style.width * (1 + 1e-12);  // text of exactly the width fits, however its sum rounds

  for (uint32_t begin = 0, end = 0; begin < count; begin = end) {
    double x = 0;
    uint32_t lastBreak = begin;
    const TextRun* inked = nullptr;  // the run of the last cluster that does not hang
    for (; end < count; ++end) {
      const Measure& measure = measures[end];
      if (!measure.cluster) continue;
      if (inked && breaksAfter[end - 1] == LINEBREAK_ALLOWBREAK &&
          (characters[end - 1] != kSoftHyphen ||
           x + hyphenOf(*inked, style).advance - letterSpacingOf(*inked, style) <= room)) {
        lastBreak = end;
      }
      x = characters[end] == '\t' ? nextTabStop(x, style) : x + measure.advance;
      if (hangs(characters[end])) continue;
      if (end > begin && x - letterSpacingOf(*measure.cluster, style) > room) break;
      inked = measure.cluster;
    }
    if (end < count && lastBreak > begin) end = lastBreak;
    uint32_t visibleEnd = end;
    while (visibleEnd > begin && hangs(characters[visibleEnd - 1])) --visibleEnd;
    lines.push_back({{offset + begin, offset + visibleEnd}, end < count});
  }
}

}  // namespace karat
