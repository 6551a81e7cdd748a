#include "kernel/text/shaping.h"

#include <algorithm>

#include "kernel/base/error.h"
#include "kernel/base/parallel.h"

namespace karat {
namespace {

constexpr uint32_t kCharactersPerBatch = 512;
constexpr size_t kMostSpareBatches = 256;
// Real fonts stay far below this. HarfBuzz alone would let one make 64 glyphs of each character.
constexpr size_t kMostGlyphsPerCharacter = 8;

bool joinsLetters(hb_script_t script) {
  constexpr hb_script_t kJoining[] = {HB_SCRIPT_ADLAM,     HB_SCRIPT_ARABIC, HB_SCRIPT_HANIFI_ROHINGYA,
                                      HB_SCRIPT_MANDAIC,   HB_SCRIPT_NKO,    HB_SCRIPT_PHAGS_PA,
                                      HB_SCRIPT_MONGOLIAN, HB_SCRIPT_SYRIAC};
  return std::ranges::find(kJoining, script) != std::end(kJoining);
}

std::span<const hb_feature_t> featuresOf(const TextStyle& style, bool spaced) {
  if (!spaced) return style.features;
  // A ligature would stand out among spaced letters. The style's own choices come later, and so win.
  thread_local std::vector<hb_feature_t> features;
  features = {{HB_TAG('l', 'i', 'g', 'a'), 0, HB_FEATURE_GLOBAL_START, HB_FEATURE_GLOBAL_END},
              {HB_TAG('c', 'l', 'i', 'g'), 0, HB_FEATURE_GLOBAL_START, HB_FEATURE_GLOBAL_END}};
  features.insert(features.end(), style.features.begin(), style.features.end());
  return features;
}

hb_buffer_t* shapeIntoBuffer(Characters text, const TextRun& run, const TextStyle& style, bool spaced) {
  static constexpr const char* kShapers[] = {"ot", nullptr};
  const HarfBuzz& api = hb();
  thread_local const HbOwned<hb_buffer_t> owned(api.buffer_create(), api.buffer_destroy);
  hb_buffer_t* const buffer = owned.get();
  api.buffer_clear_contents(buffer);
  api.buffer_set_flags(buffer, HB_BUFFER_FLAG_REMOVE_DEFAULT_IGNORABLES);
  const hb_segment_properties_t properties{run.rightToLeft() ? HB_DIRECTION_RTL : HB_DIRECTION_LTR,
                                           run.script, style.language};
  api.buffer_set_segment_properties(buffer, &properties);
  // It is given all the text, so that letters join across the run's ends.
  api.buffer_add_codepoints(buffer, text.data(), static_cast<int>(text.size()), run.characters.begin,
                            static_cast<int>(run.characters.size()));
  const std::span<const hb_feature_t> features = featuresOf(style, spaced);
  const bool shaped = api.shape_full(run.font->font().shaper(), buffer, features.data(),
                                     static_cast<unsigned>(features.size()), kShapers);
  unsigned count = 0;
  api.buffer_get_glyph_infos(buffer, &count);
  if (!shaped || !api.buffer_allocation_successful(buffer) ||
      count > kMostGlyphsPerCharacter * (run.characters.size() + size_t{64})) {
    fail(ErrorCode::BadInput, "fonts: one of them is damaged: its rules for shaping do not end");
  }
  return buffer;
}

void appendMissingOfRun(Characters text, const TextRun& run, std::span<const ShapedGlyph> glyphs,
                        std::vector<char32_t>& missing) {
  // From the logical end, so that each cluster's end is known.
  uint32_t begin = run.characters.end;
  uint32_t end = begin;
  for (size_t i = 0; i < glyphs.size(); ++i) {
    const ShapedGlyph& glyph = glyphs[run.rightToLeft() ? i : glyphs.size() - 1 - i];
    if (glyph.cluster != begin) end = std::exchange(begin, glyph.cluster);
    if (glyph.id != kMissingGlyph) continue;
    for (; end > begin; --end) {
      const uint32_t character = text[end - 1];
      if (!run.font->font().covers(character) && !isIgnorable(character)) missing.push_back(character);
    }
  }
}

}  // namespace

double letterSpacingOf(const TextRun& run, const TextStyle& style) {
  return style.letterSpacing == 0 || joinsLetters(run.script) ? 0 : style.letterSpacing;
}

void shapeRun(Characters text, const TextRun& run, const TextStyle& style, std::vector<ShapedGlyph>& glyphs,
              std::vector<char32_t>& missing) {
  if (text[run.characters.begin] == '\t') return;
  const double spacing = letterSpacingOf(run, style);
  hb_buffer_t* const buffer = shapeIntoBuffer(text, run, style, spacing != 0);
  unsigned count = 0;
  const hb_glyph_info_t* const infos = hb().buffer_get_glyph_infos(buffer, &count);
  const hb_glyph_position_t* const positions = hb().buffer_get_glyph_positions(buffer, nullptr);

  const double scale = style.size * run.font->font().emsPerUnit();
  bool anyMissing = false;
  for (unsigned i = 0; i < count; ++i) {
    ShapedGlyph glyph{static_cast<uint16_t>(infos[i].codepoint),
                      (hb_glyph_info_get_glyph_flags(&infos[i]) & HB_GLYPH_FLAG_UNSAFE_TO_BREAK) != 0,
                      infos[i].cluster,
                      positions[i].x_advance * scale,
                      {positions[i].x_offset * scale, positions[i].y_offset * -scale}};
    if (glyph.id == kMissingGlyph) {
      anyMissing = true;
      glyph.advance = kMissingGlyphAdvance * style.size;
      glyph.offset = {};
    }
    if (i + 1 == count || infos[i + 1].cluster != glyph.cluster) glyph.advance += spacing;
    glyphs.push_back(glyph);
  }
  if (anyMissing) appendMissingOfRun(text, run, std::span(glyphs).last(count), missing);
}

void ShapedText::shape(const ItemisedText& text, const TextStyle& style, const Cancellation& cancellation) {
  if (batches_.size() > kMostSpareBatches) batches_ = std::vector<Batch>();
  batchCount_ = 0;
  for (uint32_t begin = 0, end = 0; begin < text.runs.size(); begin = end) {
    const uint32_t limit = text.runs[begin].characters.begin + kCharactersPerBatch;
    while (end < text.runs.size() && text.runs[end].characters.begin < limit) ++end;
    if (batchCount_ == batches_.size()) batches_.emplace_back();
    batches_[batchCount_++].runs = {begin, end};
  }
  recycle(glyphsOfRuns_);
  glyphsOfRuns_.resize(text.runs.size());
  if (batchCount_ == 1) return shapeBatch(text, style, batches_[0]);
  parallelFor(batchCount_, batchCount_ > 3 ? 1 : 3, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      cancellation.throwIfFired();
      shapeBatch(text, style, batches_[i]);
    }
  });
}

void ShapedText::shapeBatch(const ItemisedText& text, const TextStyle& style, Batch& batch) {
  recycle(batch.glyphs);
  recycle(batch.ends);
  recycle(batch.missing);
  for (uint32_t run = batch.runs.begin; run < batch.runs.end; ++run) {
    shapeRun(text.characters, text.runs[run], style, batch.glyphs, batch.missing);
    batch.ends.push_back(static_cast<uint32_t>(batch.glyphs.size()));
  }
  for (uint32_t i = 0, begin = 0; i < batch.ends.size(); begin = batch.ends[i++]) {
    glyphsOfRuns_[batch.runs.begin + i] = std::span(batch.glyphs).subspan(begin, batch.ends[i] - begin);
  }
}

void ShapedText::appendMissing(std::vector<char32_t>& missing) const {
  for (const Batch& batch : std::span(batches_).first(batchCount_)) {
    missing.insert(missing.end(), batch.missing.begin(), batch.missing.end());
  }
}

}  // namespace karat
