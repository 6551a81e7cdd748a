#include "kernel/text/layout.h"

#include <fribidi.h>
#include <utf8proc.h>

#include <algorithm>

#include "kernel/base/error.h"
#include "kernel/base/scratch.h"
#include "kernel/text/wrapping.h"

namespace karat {
namespace {

// The part of a run that lies on one line.
struct Piece {
  TextRun run;
  IndexRange glyphs;
  double width = 0;
};

bool stretches(uint32_t character) { return character == ' ' || character == 0xa0; }

class Typesetter {
 public:
  void layOut(std::string_view text, const TextStyle& style, const Cancellation& cancellation,
              TextLayout& out) {
    recycle(out.glyphs);
    recycle(out.lines);
    recycle(out.missing);
    itemise(text, style.fonts, style.direction, cancellation, text_);
    shaped_.shape(text_, style, cancellation);
    shaped_.appendMissing(out.missing);

    for (const Paragraph& paragraph : text_.paragraphs) {
      recycle(lines_);
      wrapParagraph(text_, shaped_, paragraph, style, lines_);
      IndexRange runs = paragraph.runs;
      for (const TextLine& line : lines_) {
        if (out.lines.size() % 256 == 255) cancellation.throwIfFired();
        cutPieces(line, runs, style, out.missing);
        orderPieces();
        placeLine(line, paragraph.rightToLeft, style, out);
      }
    }
    stackLines(style, out);
  }

 private:
  // `runs` are those that earlier lines have not used up.
  void cutPieces(const TextLine& line, IndexRange& runs, const TextStyle& style,
                 std::vector<char32_t>& missing) {
    recycle(pieces_);
    recycle(glyphs_);
    while (runs.begin < runs.end && text_.runs[runs.begin].characters.end <= line.characters.begin)
      ++runs.begin;
    double x = 0;
    for (uint32_t index = runs.begin; index < runs.end; ++index) {
      TextRun run = text_.runs[index];
      run.characters = {std::max(run.characters.begin, line.characters.begin),
                        std::min(run.characters.end, line.characters.end)};
      if (run.characters.begin >= run.characters.end) break;

      const auto first = static_cast<uint32_t>(glyphs_.size());
      if (!copyGlyphs(shaped_.glyphsOf(index), run)) shapeRun(text_.characters, run, style, glyphs_, missing);
      if (line.wrapped && run.characters.end == line.characters.end &&
          text_.characters[run.characters.end - 1] == kSoftHyphen) {
        const ShapedGlyph hyphen = hyphenOf(run, style);
        if (hyphen.id == kMissingGlyph) missing.push_back('-');
        glyphs_.insert(run.rightToLeft() ? glyphs_.begin() + first : glyphs_.end(), hyphen);
      }
      double width = text_.characters[run.characters.begin] == '\t' ? nextTabStop(x, style) - x : 0;
      for (const ShapedGlyph& glyph : std::span(glyphs_).subspan(first)) width += glyph.advance;
      pieces_.push_back({run, {first, static_cast<uint32_t>(glyphs_.size())}, width});
      x += width;
    }
  }

  // Takes a part's glyphs from its whole run's, unless kerning or a substitution reaches across a cut.
  bool copyGlyphs(std::span<const ShapedGlyph> whole, const TextRun& part) {
    const bool backwards = part.rightToLeft();
    bool safe = true;
    const auto cutAt = [&](uint32_t character) {
      const auto cut = std::ranges::partition_point(
          whole, [&](const ShapedGlyph& glyph) { return (glyph.cluster < character) != backwards; });
      if (cut != whole.begin() && cut != whole.end() && (backwards ? cut[-1] : cut[0]).unsafeToBreak)
        safe = false;
      return cut;
    };
    const auto begin = cutAt(part.characters.begin);
    const auto end = cutAt(part.characters.end);
    if (safe) glyphs_.insert(glyphs_.end(), std::min(begin, end), std::max(begin, end));
    return safe;
  }

  // From the highest level down, each stretch of pieces at that level or above is reversed.
  void orderPieces() {
    int highest = 0;
    for (const Piece& piece : pieces_) highest = std::max<int>(highest, piece.run.level);
    for (int level = highest; level > 0; --level) {
      const auto within = [level](const Piece& piece) { return piece.run.level >= level; };
      for (auto begin = pieces_.begin();
           (begin = std::find_if(begin, pieces_.end(), within)) != pieces_.end();) {
        const auto end = std::find_if_not(begin, pieces_.end(), within);
        std::reverse(begin, end);
        begin = end;
      }
    }
  }

  void placeLine(const TextLine& line, bool rightToLeft, const TextStyle& style, TextLayout& out) const {
    using Align = TextStyle::Align;
    double width = glyphs_.empty() ? 0 : -letterSpacingOf(pieces_.back().run, style);
    for (const Piece& piece : pieces_) width += piece.width;

    const auto isSpace = [&](const ShapedGlyph& glyph) { return stretches(text_.characters[glyph.cluster]); };
    double stretch = 0;
    if (style.align == Align::Justify && line.wrapped && width < style.width) {
      if (const auto spaces = std::ranges::count_if(glyphs_, isSpace); spaces > 0) {
        stretch = (style.width - width) / static_cast<double>(spaces);
        width = style.width;
      }
    }
    const bool natural = style.align == Align::Natural || style.align == Align::Justify;
    const bool right = style.align == Align::Right || (natural && rightToLeft && style.width > 0);
    const double left = (style.width - width) * (right ? 1 : style.align == Align::Centre ? 0.5 : 0);

    const auto first = static_cast<uint32_t>(out.glyphs.size());
    double x = left;
    for (const Piece& piece : pieces_) {
      if (piece.glyphs.size() == 0) x += piece.width;
      for (const ShapedGlyph& glyph : std::span(glyphs_).subspan(piece.glyphs.begin, piece.glyphs.size())) {
        out.glyphs.push_back({piece.run.font, glyph.id, glyph.cluster, {x + glyph.offset.x, glyph.offset.y}});
        x += glyph.advance + (stretch > 0 && isSpace(glyph) ? stretch : 0);
      }
    }
    out.lines.push_back({{first, static_cast<uint32_t>(out.glyphs.size())}, left, width});
  }

  // As in CSS, the first font's ascent and descent are centred in each line's height. Other fonts move
  // nothing.
  static void stackLines(const TextStyle& style, TextLayout& out) {
    using Anchor = TextStyle::Anchor;
    const Font& font = style.fonts[0]->font();
    const double pitch =
        style.size * style.lineHeight.value_or(font.ascent() + font.descent() + font.lineGap());
    double first = 0;
    if (style.anchor != Anchor::Baseline) {
      const double share = style.anchor == Anchor::Top ? 0 : style.anchor == Anchor::Middle ? 0.5 : 1;
      first = 0.5 * (pitch + style.size * (font.ascent() - font.descent())) -
              share * pitch * static_cast<double>(out.lines.size());
    }
    for (size_t i = 0; i < out.lines.size(); ++i) {
      PlacedLine& line = out.lines[i];
      line.baseline = first + pitch * static_cast<double>(i);
      for (uint32_t glyph = line.glyphs.begin; glyph < line.glyphs.end; ++glyph) {
        out.glyphs[glyph].origin.y += line.baseline;
      }
    }
  }

  ItemisedText text_;
  ShapedText shaped_;
  std::vector<TextLine> lines_;      // of one paragraph
  std::vector<Piece> pieces_;        // of one line
  std::vector<ShapedGlyph> glyphs_;  // of one line
};

}  // namespace

void layOutText(std::string_view text, const TextStyle& style, const Cancellation& cancellation,
                TextLayout& out) {
  thread_local Scratch<Typesetter> typesetter;
  typesetter->layOut(text, style, cancellation, out);
}

const std::array<TextLibrary, 4>& textLibraries() {
  static const std::array<TextLibrary, 4> libraries = {{{"harfbuzz", hb().version_string()},
                                                        {"fribidi", FRIBIDI_VERSION},
                                                        {"libunibreak", KARAT_UNIBREAK_VERSION},
                                                        {"utf8proc", utf8proc_version()}}};
  return libraries;
}

}  // namespace karat
