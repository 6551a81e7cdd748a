#include "kernel/scene/text/text_item.h"

#include <algorithm>

#include "kernel/base/printable.h"
#include "kernel/base/scratch.h"
#include "kernel/outline/fill.h"
#include "kernel/scene/text/scene_fonts.h"
#include "kernel/scene/vector/brushes.h"
#include "kernel/scene/vector/path_item.h"
#include "kernel/text/layout.h"
#include "kernel/text/lettering.h"

namespace karat {
namespace {

constexpr size_t kMostTextBytes = size_t{4} << 20;
// For the size, the halo's width and the letter spacing, in the item's units.
constexpr double kLargestTextLength = 1e6;
constexpr double kLargestLineHeight = 1000;
constexpr int kMostFeatures = 32;
constexpr size_t kLongestTag = 35;
// How far, in ems, bold text thickens the outlines of a font that is not bold itself.
constexpr double kMadeUpWeight = 1.0 / 48;
// The same for italics: 14 degrees, as in CSS.
constexpr double kMadeUpSlant = 0.25;

static_assert(static_cast<int>(TextStyle::Align::Justify) == v1::Text::JUSTIFY &&
              static_cast<int>(TextStyle::Anchor::Bottom) == v1::Text::BOTTOM &&
              static_cast<int>(BaseDirection::RightToLeft) == v1::Text::RTL);

struct TextScratch {
  std::vector<ListedFont*> fonts;
  std::vector<hb_feature_t> features;
  TextLayout layout;
  std::vector<Letter> letters;
  std::vector<std::pair<size_t, SceneFont*>> coloured;  // indices of letters
};

hb_language_t readLanguage(const std::string& tag) {
  const auto fits = [](char c) {
    return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || (c >= '0' && c <= '9') || c == '-' || c == '_';
  };
  if (tag.size() > kLongestTag || !std::ranges::all_of(tag, fits)) {
    fail(ErrorCode::BadInput, R"(language: is not a tag such as "ja" or "zh-Hant")");
  }
  return tag.empty() ? HB_LANGUAGE_INVALID
                     : hb().language_from_string(tag.data(), static_cast<int>(tag.size()));
}

void readFeatures(const v1::Text& text, std::vector<hb_feature_t>& features) {
  if (text.features_size() > kMostFeatures) {
    fail(ErrorCode::OverLimit, "features: {} are over the limit of {}", text.features_size(), kMostFeatures);
  }
  features.assign(static_cast<size_t>(text.features_size()), {});
  for (int i = 0; i < text.features_size(); ++i) {
    const std::string& given = text.features(i);
    hb_feature_t& feature = features[static_cast<size_t>(i)];
    if (given.size() > kLongestTag ||
        !hb().feature_from_string(given.data(), static_cast<int>(given.size()), &feature) ||
        feature.start != HB_FEATURE_GLOBAL_START || feature.end != HB_FEATURE_GLOBAL_END) {
      fail(ErrorCode::BadInput, R"(features[{}]: is not a feature such as "tnum", "-liga" or "salt=2")", i);
    }
  }
}

TextStyle readStyle(const v1::Text& text, SceneFonts& fonts, TextScratch& scratch) {
  if (text.text().size() > kMostTextBytes) {
    fail(ErrorCode::OverLimit, "text: {} bytes are over the limit of {} MiB", text.text().size(),
         kMostTextBytes >> 20);
  }
  TextStyle style;
  if (text.has_size()) style.size = checkedSize("size", text.size(), kLargestTextLength);
  style.width = checkedSize("width", text.width());
  if (text.has_line_height())
    style.lineHeight = checkedSize("lineHeight", text.line_height(), kLargestLineHeight);
  checkedSize("letterSpacing", std::abs(text.letter_spacing()), kLargestTextLength);
  style.letterSpacing = text.letter_spacing();
  style.align = static_cast<TextStyle::Align>(text.align());
  style.anchor = static_cast<TextStyle::Anchor>(text.anchor());
  style.direction = static_cast<BaseDirection>(text.direction());

  fonts.listFonts(text, scratch.fonts);
  style.fonts = scratch.fonts;
  readFeatures(text, scratch.features);
  style.features = scratch.features;
  style.language = readLanguage(text.language());
  if (style.language || !style.features.empty()) fonts.admitTypography(text, style.fonts[0]->font());
  return style;
}

// Reads the glyphs that a layout uses, and records their fonts and the characters that had none.
void readLetters(bool bold, SceneAssets& assets, TextScratch& scratch) {
  recycle(scratch.letters);
  recycle(scratch.coloured);
  // The first font spaces the lines, even if it draws nothing.
  static_cast<SceneFont*>(scratch.fonts[0])->recordUse(assets);
  SceneFont* font = nullptr;
  double weight = 0;
  for (const PlacedGlyph& placed : scratch.layout.glyphs) {
    if (placed.font != font) {
      font = static_cast<SceneFont*>(placed.font);
      font->recordUse(assets);
      weight = bold && !font->font().bold() && !font->font().coloured() ? kMadeUpWeight : 0;
    }
    const Glyph& glyph = font->glyph(placed.id);
    if (glyph.blank()) continue;
    if (glyph.coloured()) scratch.coloured.emplace_back(scratch.letters.size(), font);
    scratch.letters.push_back({&glyph, placed.origin, weight});
  }
  for (const char32_t character : scratch.layout.missing) assets.recordMissingGlyph(character);
}

void drawLayers(const Glyph& glyph, const Affine& canvasFromGlyph, const Brush& fill, const VectorJob& job) {
  for (const Glyph::Layer& layer : glyph.layers) {
    Brush brush = fill;
    if (layer.rgba) {
      brush = Brush::solid(*layer.rgba);
      brush.alpha *= fill.alpha;
    }
    fillOutline(layer.outline, canvasFromGlyph, FillRule::NonZero, false, brush, job.sink, job.cancellation);
  }
}

void drawPicture(const Glyph& glyph, const SceneFont& font, const Affine& canvasFromGlyph, const Brush& fill,
                 const VectorJob& job) {
  std::shared_ptr<const Frame> picture;
  try {
    picture = job.assets.embeddedImage(glyph.png);
  } catch (const Error& error) {
    font.refuse({error.code(), fmt::format("has a picture that cannot be used: {}", error.what())});
  }
  const Point size = glyph.box.high - glyph.box.low;
  const Affine glyphFromPicture{{size.x / picture->width, 0}, {0, size.y / picture->height}, glyph.box.low};
  const Affine canvasFromPicture = canvasFromGlyph * glyphFromPicture;
  const Brush brush =
      imageBrush(picture, canvasFromPicture, v1::ImagePaint::SMOOTH, v1::Paint::PAD, fill.alpha, job);
  if (brush.alpha == 0) return;
  thread_local Outline frame;
  frame.clear();
  frame.addRoundedRect({}, {1.0 * picture->width, 1.0 * picture->height});
  fillOutline(frame, canvasFromPicture, FillRule::NonZero, false, brush, job.sink, job.cancellation);
}

}  // namespace

TextMetrics measureText(const v1::Text& text, SceneAssets& assets) {
  TextScratch scratch;
  const TextStyle style = readStyle(text, SceneFonts::of(assets), scratch);
  layOutText(text.text(), style, {}, scratch.layout);
  const Font& font = style.fonts[0]->font();
  TextMetrics metrics{0, font.ascent() * style.size, font.descent() * style.size};
  for (const PlacedLine& line : scratch.layout.lines) {
    metrics.width = std::max(metrics.width, line.width);
    metrics.box.include({line.left, line.baseline - metrics.ascent});
    metrics.box.include({line.left + line.width, line.baseline + metrics.descent});
  }
  return metrics;
}

void lowerItem(const v1::Text& text, const VectorJob& job, bool gliding) {
  const Point position{checkedCoordinate("x", text.x()), checkedCoordinate("y", text.y())};
  if (!text.has_fill() && !text.has_stroke()) fail(ErrorCode::BadInput, "fill: is required without a stroke");
  Brush fill;
  if (text.has_fill()) fill = under([] { return "fill"; }, [&] { return brushFor(text.fill(), job); });

  thread_local Scratch<TextScratch> ownScratch;
  TextScratch& scratch = *ownScratch;
  SceneFonts& fonts = SceneFonts::of(job.assets);
  const TextStyle style = readStyle(text, fonts, scratch);
  Brush haloBrush;
  double haloWidth = 0;
  if (text.has_halo()) {
    const v1::Text::Halo& halo = text.halo();
    haloWidth =
        halo.has_width() ? checkedSize("halo.width", halo.width(), kLargestTextLength) : style.size / 8;
    if (!halo.has_paint()) fail(ErrorCode::BadInput, "halo.paint: is required");
    haloBrush = under([] { return "halo.paint"; }, [&] { return brushFor(halo.paint(), job); });
  }

  layOutText(text.text(), style, job.cancellation, scratch.layout);
  readLetters(text.bold(), job.assets, scratch);
  if (style.size < 1e-100) return;  // nothing would show, and lengths in ems would overflow

  const LetterPosture posture{text.italic() && !style.fonts[0]->font().italic() ? kMadeUpSlant : 0,
                              text.exact() || text.has_stroke(), gliding};
  const Lettering lettering(scratch.letters, style.size, haloWidth,
                            job.canvasFromItem * Affine::translation(position), fonts.frame(), job.sink,
                            job.cancellation, posture);
  if (haloWidth > 0) lettering.drawHalo(haloBrush);
  lettering.drawPlain(fill);
  for (const auto& [index, font] : scratch.coloured) {
    const Letter& letter = scratch.letters[index];
    if (fill.alpha == 0 || !lettering.visible(letter)) continue;
    job.cancellation.throwIfFired();
    if (letter.glyph->png.empty()) {
      drawLayers(*letter.glyph, lettering.canvasFromGlyph(letter), fill, job);
    } else {
      drawPicture(*letter.glyph, *font, lettering.canvasFromGlyph(letter), fill, job);
    }
  }
  if (!text.has_stroke()) return;
  Outline outline;
  lettering.appendPlain(position, outline);
  drawStroke(outline, text.stroke(), false, job);
}

}  // namespace karat
