#include "kernel/scene/cells/font_tiles.h"

#include "kernel/scene/fields.h"
#include "kernel/text/layout.h"

namespace karat {
namespace {

// From ems to the tile's pixels, for ink that is `advance` ems wide.
Affine fitGrapheme(const TileRequest& request, const Font& first, const Box& ink, double advance,
                   bool squat) {
  const double width = request.cell.x * request.symbol.columns();
  const double height = request.cell.y;
  const double pitch = std::max(first.advanceOf(first.glyphFor('0')), 0.1);
  const double line = std::max(first.ascent() + first.descent(), 0.1);
  Point em;
  double baseline = 0;
  if (squat) {
    em = {width / pitch, height};
    baseline = 0.79 * height;
  } else if (request.symbol.wide()) {
    // Ideographs fill an em square whose middle is this far above the baseline.
    em.x = em.y = 0.94 * std::min(width, height);
    baseline = height / 2 + 0.38 * em.y;
  } else {
    em.x = em.y = std::min(width / pitch, height / line);
    baseline = (height + (first.ascent() - first.descent()) * em.y) / 2;
  }
  if (advance * em.x <= 1.02 * width)
    return {{em.x, 0}, {0, em.y}, {(request.width - advance * em.x) / 2, std::round(baseline)}};

  // A symbol from a proportional font shrinks about its own middle until it fits.
  const Point middle = (ink.low + ink.high) * 0.5;
  const Point fitted = em * std::min(width / std::max((ink.high.x - ink.low.x) * em.x, 1e-9), 1.0);
  return {{fitted.x, 0},
          {0, fitted.y},
          {request.width / 2.0 - middle.x * fitted.x, baseline + middle.y * (em.y - fitted.y)}};
}

// Centred, and as large as it fits.
Box boxOfPicture(const Frame& picture, const TileRequest& request) {
  const Point size = Point{1.0 * picture.width, 1.0 * picture.height} *
                     std::min(1.0 * request.width / picture.width, 1.0 * request.height / picture.height);
  const Point corner = (Point{1.0 * request.width, 1.0 * request.height} - size) * 0.5;
  return {corner, corner + size};
}

}  // namespace

FontTiles::FontTiles(const v1::Cells& cells, SceneAssets& assets) : assets_(assets) {
  *names_.mutable_fonts() = cells.fonts();
  names_.add_fonts("mono");
  identity_ = kDefaultFonts[0].path(false).string();
  for (const std::string& name : names_.fonts())
    identity_.append(1, ' ').append(assets.contains(name) ? assets.sha256("fonts", name) : name);
  if (!cells.fonts().empty()) list(false);
}

std::vector<ListedFont*>& FontTiles::list(bool bold) {
  std::vector<ListedFont*>& fonts = bold ? lists_.back() : lists_.front();
  names_.set_bold(bold);
  if (fonts.empty()) SceneFonts::of(assets_).listFonts(names_, fonts);
  return fonts;
}

Tile FontTiles::paint(const std::string& grapheme, const TileRequest& request, bool squat,
                      TilePainter& painter) {
  const bool bold = squat || (request.modifiers & kBold) != 0;
  const std::vector<ListedFont*>& fonts = list(bold);
  TextLayout layout;
  layOutText(grapheme, {.fonts = fonts, .size = 1, .align = TextStyle::Align::Left}, {}, layout);

  // Each font's place counts twice, once for each weight.
  Tile facts{.fonts = {bold ? size_t{1} : 0}, .missing = layout.missing};
  Box ink;
  for (const PlacedGlyph& placed : layout.glyphs) {
    const auto place = static_cast<size_t>(std::ranges::find(fonts, placed.font) - fonts.begin());
    facts.fonts.push_back(2 * place + facts.fonts[0]);
    const Glyph& glyph = static_cast<SceneFont*>(placed.font)->glyph(placed.id);
    if (glyph.blank()) continue;
    facts.emoji = facts.emoji || glyph.coloured();
    ink.include(glyph.box.low + placed.origin);
    ink.include(glyph.box.high + placed.origin);
  }
  if (ink.low.x > ink.high.x) return facts;

  const Affine leaning{{1, 0}, {-request.lean(), 1}, {request.lean() * request.height, 0}};
  const Affine tileFromText =
      leaning * fitGrapheme(request, fonts[0]->font(), ink, layout.lines[0].width, squat);
  for (const PlacedGlyph& placed : layout.glyphs) {
    auto& font = *static_cast<SceneFont*>(placed.font);
    const Glyph& glyph = font.glyph(placed.id);
    const Affine tileFromGlyph = tileFromText * Affine::translation(placed.origin);
    if (!glyph.png.empty()) {
      const std::shared_ptr<const Frame> picture =
          under([] { return "fonts: a glyph's picture"; }, [&] { return assets_.embeddedImage(glyph.png); });
      const PixelRect whole{0, 0, static_cast<int32_t>(picture->width),
                            static_cast<int32_t>(picture->height)};
      painter.draw({picture->view(), whole}, boxOfPicture(*picture, request), false);
    } else if (glyph.layers.empty()) {
      painter.fill(glyph.outline, tileFromGlyph);
      // A font without a bold face is struck twice.
      if (bold && !font.font().bold())
        painter.fill(glyph.outline, Affine::translation({request.cell.x / 16, 0}) * tileFromGlyph);
    }
    for (const Glyph::Layer& layer : glyph.layers)
      painter.fill(layer.outline, tileFromGlyph, layer.rgba.value_or(0xffffffff));
  }
  return facts;
}

void FontTiles::record(const Tile& tile) {
  for (const size_t font : tile.fonts) {
    auto& used = *static_cast<SceneFont*>(list(font % 2 == 1)[font / 2]);
    used.font();
    used.recordUse(assets_);
  }
  for (const char32_t character : tile.missing) assets_.recordMissingGlyph(character);
}

}  // namespace karat
