#include "kernel/text/font.h"

#include "kernel/asset/sha256.h"
#include "kernel/base/error.h"
#include "kernel/text/font_file.h"

namespace karat {
namespace {

// A few bytes of nested components or subroutines can stand for any number of points.
constexpr size_t kMostGlyphPoints = 100'000;
constexpr size_t kMostFontBytes = size_t{1} << 30;

// Receives an outline from HarfBuzz, through which nothing may be thrown.
struct Pen {
  Outline& outline;
  double emsPerUnit;

  bool full() const { return outline.points().size() > kMostGlyphPoints; }
  Point at(float x, float y) const { return {x * emsPerUnit, -y * emsPerUnit}; }

  template <typename Draw>
  static void use(void* data, Draw draw) {
    if (Pen& pen = *static_cast<Pen*>(data); !pen.full()) draw(pen);
  }
};

hb_draw_funcs_t* makePenFunctions() {
  using Funcs = hb_draw_funcs_t;
  using State = hb_draw_state_t;
  Funcs* const functions = hb().draw_funcs_create();
  const auto move = [](Funcs*, void* data, State*, float x, float y, void*) {
    Pen::use(data, [&](Pen& pen) { pen.outline.moveTo(pen.at(x, y)); });
  };
  const auto line = [](Funcs*, void* data, State*, float x, float y, void*) {
    Pen::use(data, [&](Pen& pen) { pen.outline.lineTo(pen.at(x, y)); });
  };
  const auto quad = [](Funcs*, void* data, State*, float x1, float y1, float x, float y, void*) {
    Pen::use(data, [&](Pen& pen) { pen.outline.quadTo(pen.at(x1, y1), pen.at(x, y)); });
  };
  const auto cubic = [](Funcs*, void* data, State*, float x1, float y1, float x2, float y2, float x, float y,
                        void*) {
    Pen::use(data, [&](Pen& pen) { pen.outline.cubicTo(pen.at(x1, y1), pen.at(x2, y2), pen.at(x, y)); });
  };
  const auto close = [](Funcs*, void* data, State*, void*) {
    Pen::use(data, [](Pen& pen) { pen.outline.close(); });
  };
  hb().draw_funcs_set_move_to_func(functions, move, nullptr, nullptr);
  hb().draw_funcs_set_line_to_func(functions, line, nullptr, nullptr);
  hb().draw_funcs_set_quadratic_to_func(functions, quad, nullptr, nullptr);
  hb().draw_funcs_set_cubic_to_func(functions, cubic, nullptr, nullptr);
  hb().draw_funcs_set_close_path_func(functions, close, nullptr, nullptr);
  return functions;
}

HbOwned<hb_face_t> openFace(std::string_view bytes) {
  checkFontFile(bytes);
  const HbOwned<hb_blob_t> blob(hb().blob_create(bytes.data(), static_cast<unsigned>(bytes.size()),
                                                 HB_MEMORY_MODE_READONLY, nullptr, nullptr),
                                hb().blob_destroy);
  return {hb().face_create(blob.get(), 0), hb().face_destroy};
}

bool mapsAnyCharacter(hb_face_t* face) {
  const HbOwned<hb_set_t> characters(hb().set_create(), hb().set_destroy);
  hb().face_collect_unicodes(face, characters.get());
  return !hb().set_is_empty(characters.get());
}

Outline missingGlyphBox() {
  Outline box;
  box.addRoundedRect({0.08, -0.72}, {0.44, 0.72});
  box.moveTo({0.14, -0.66});
  for (const Point corner : {Point{0.14, -0.06}, Point{0.46, -0.06}, Point{0.46, -0.66}}) box.lineTo(corner);
  box.close();
  return box;
}

}  // namespace

Font::Font(std::string_view bytes, std::shared_ptr<const void> owner)
    : bytes_(bytes),
      owner_(std::move(owner)),
      face_(openFace(bytes)),
      font_(hb().font_create(face_.get()), hb().font_destroy),
      byId_(hb().face_get_glyph_count(face_.get())),
      heldBytes_(bytes.size() + byId_.size() * sizeof(void*)) {
  // A new font reads the OpenType tables itself, unhinted, in the font's own units.
  hb().font_make_immutable(shaper());
  emsPerUnit_ = 1.0 / hb().face_get_upem(face_.get());
  for (char32_t character = 0; character < ascii_.size(); ++character) {
    ascii_[character] = glyphFor(character) != kMissingGlyph;
  }
  if (byId_.empty() || (ascii_.none() && !mapsAnyCharacter(face_.get()))) {
    fail(ErrorCode::BadInput, "is damaged: it gives no character a glyph");
  }
  hb_font_extents_t extents{};
  if (!hb().font_get_h_extents(shaper(), &extents)) fail(ErrorCode::BadInput, "is damaged: it has no ascent");
  ascent_ = extents.ascender * emsPerUnit_;
  descent_ = -extents.descender * emsPerUnit_;
  lineGap_ = extents.line_gap * emsPerUnit_;
  bold_ = hb().style_get_value(shaper(), HB_STYLE_TAG_WEIGHT) >= 600;
  italic_ = hb().style_get_value(shaper(), HB_STYLE_TAG_ITALIC) != 0;
  coloured_ = hb().ot_color_has_png(face_.get()) || hb().ot_color_has_layers(face_.get());
}

uint32_t Font::glyphFor(char32_t character) const {
  hb_codepoint_t id = 0;
  return hb().font_get_nominal_glyph(shaper(), character, &id) ? id : kMissingGlyph;
}

double Font::advanceOf(uint32_t id) const {
  return id == kMissingGlyph ? kMissingGlyphAdvance
                             : hb().font_get_glyph_h_advance(shaper(), id) * emsPerUnit_;
}

const std::string& Font::sha256() const {
  const std::lock_guard lock(mutex_);
  if (sha256_.empty()) sha256_ = sha256Of(bytes_);
  return sha256_;
}

void Font::appendOutline(uint32_t id, Outline& outline) const {
  static hb_draw_funcs_t* const functions = makePenFunctions();
  Pen pen{outline, emsPerUnit_};
  hb().font_get_glyph_shape(shaper(), id, functions, &pen);
  if (pen.full()) {
    fail(ErrorCode::OverLimit, "has a glyph over the limit of {} points", kMostGlyphPoints);
  }
}

void Font::readLayers(uint32_t id, Glyph& glyph) const {
  constexpr unsigned kForeground = 0xffff;
  for (unsigned i = 0;; ++i) {
    hb_ot_color_layer_t layer{};
    unsigned count = 1;
    hb().ot_color_glyph_get_layers(face_.get(), id, i, &count, &layer);
    if (count == 0) return;
    Glyph::Layer& read = glyph.layers.emplace_back();
    appendOutline(layer.glyph, read.outline);
    appendOutline(layer.glyph, glyph.outline);
    if (layer.color_index == kForeground) continue;
    hb_color_t colour = 0;
    hb().ot_color_palette_get_colors(face_.get(), 0, layer.color_index, &count, &colour);
    if (count == 0) fail(ErrorCode::BadInput, "is damaged: glyph {} has a colour outside its palette", id);
    read.rgba = uint32_t{hb_color_get_red(colour)} << 24 | hb_color_get_green(colour) << 16 |
                hb_color_get_blue(colour) << 8 | hb_color_get_alpha(colour);
  }
}

const Glyph& Font::readGlyph(uint32_t id) const {
  const auto unreadable = [&] { fail(ErrorCode::BadInput, "is damaged: glyph {} cannot be read", id); };
  if (id >= byId_.size()) unreadable();
  auto glyph = std::make_unique<Glyph>();
  if (id == kMissingGlyph) {
    glyph->outline = missingGlyphBox();
  } else {
    readLayers(id, *glyph);
  }
  if (glyph->outline.empty() && glyph->layers.empty()) {
    const HbOwned<hb_blob_t> png(hb().ot_color_glyph_reference_png(shaper(), id), hb().blob_destroy);
    unsigned size = 0;
    const char* const data = hb().blob_get_data(png.get(), &size);  // the face keeps its table
    glyph->png = {data, size};
    if (size == 0) appendOutline(id, glyph->outline);
  }

  glyph->box = glyph->outline.bounds({});
  if (glyph->outline.empty() && glyph->layers.empty()) {
    hb_glyph_extents_t extents{};
    const bool measured = hb().font_get_glyph_extents(shaper(), id, &extents);
    const bool inked = measured && extents.width != 0 && extents.height != 0;
    // A font of pictures has no entry at all for a space.
    if (glyph->png.empty() ? inked || (!measured && !coloured_) : !inked) unreadable();
    // Zeroed outlines are well formed, but no sound font has a blank letter.
    for (char letter = 'a'; letter <= 'z' && glyph->png.empty(); ++letter) {
      if (glyphFor(letter) == id)
        fail(ErrorCode::BadInput, "has nothing to draw for '{}', and may be damaged", letter);
    }
    const Point corner{extents.x_bearing * emsPerUnit_, extents.y_bearing * -emsPerUnit_};
    glyph->box = {corner, corner + Point{extents.width * emsPerUnit_, extents.height * -emsPerUnit_}};
  }

  const std::lock_guard lock(mutex_);
  if (const Glyph* quicker = byId_[id].load()) return *quicker;
  heldBytes_ += sizeof(Glyph) + glyph->layers.size() * sizeof(Glyph::Layer) +
                glyph->outline.points().size() * 3 * sizeof(Point);
  if (heldBytes_ > kMostFontBytes) {
    fail(ErrorCode::OverLimit, "takes more than the limit of {} MiB with its outlines", kMostFontBytes >> 20);
  }
  const Glyph* const kept = glyphs_.emplace_back(std::move(glyph)).get();
  byId_[id].store(kept, std::memory_order_release);
  return *kept;
}

}  // namespace karat
