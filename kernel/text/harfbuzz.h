// HarfBuzz, loaded when a scene first has text. It brings nine libraries, FreeType and GLib among them, which
// would add a millisecond to the start of every command.
#pragma once

#include <hb-ot.h>

#include <memory>

namespace karat {

#define KARAT_HARFBUZZ_FUNCTIONS(X)   \
  X(blob_create)                      \
  X(blob_destroy)                     \
  X(blob_get_data)                    \
  X(buffer_add_codepoints)            \
  X(buffer_allocation_successful)     \
  X(buffer_clear_contents)            \
  X(buffer_create)                    \
  X(buffer_destroy)                   \
  X(buffer_get_glyph_infos)           \
  X(buffer_get_glyph_positions)       \
  X(buffer_set_flags)                 \
  X(buffer_set_segment_properties)    \
  X(draw_funcs_create)                \
  X(draw_funcs_set_close_path_func)   \
  X(draw_funcs_set_cubic_to_func)     \
  X(draw_funcs_set_line_to_func)      \
  X(draw_funcs_set_move_to_func)      \
  X(draw_funcs_set_quadratic_to_func) \
  X(face_collect_unicodes)            \
  X(face_create)                      \
  X(face_destroy)                     \
  X(face_get_glyph_count)             \
  X(face_get_upem)                    \
  X(feature_from_string)              \
  X(font_create)                      \
  X(font_destroy)                     \
  X(font_get_glyph_extents)           \
  X(font_get_glyph_h_advance)         \
  X(font_get_glyph_shape)             \
  X(font_get_h_extents)               \
  X(font_get_nominal_glyph)           \
  X(font_make_immutable)              \
  X(language_from_string)             \
  X(ot_color_glyph_get_layers)        \
  X(ot_color_glyph_reference_png)     \
  X(ot_color_has_layers)              \
  X(ot_color_has_png)                 \
  X(ot_color_palette_get_colors)      \
  X(set_create)                       \
  X(set_destroy)                      \
  X(set_is_empty)                     \
  X(shape_full)                       \
  X(style_get_value)                  \
  X(unicode_compose)                  \
  X(unicode_funcs_get_default)        \
  X(unicode_script)                   \
  X(version_string)

// hb().buffer_create is hb_buffer_create, and so on.
struct HarfBuzz {
#pragma GCC diagnostic push
// Later releases prefer hb_font_draw_glyph to hb_font_get_glyph_shape, but Debian 12 has only the second.
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
#define KARAT_DECLARE(name) decltype(&hb_##name) name;  // NOLINT(bugprone-macro-parentheses)
  KARAT_HARFBUZZ_FUNCTIONS(KARAT_DECLARE)
#undef KARAT_DECLARE
#pragma GCC diagnostic pop
};

const HarfBuzz& hb();

template <typename T>
using HbOwned = std::unique_ptr<T, void (*)(T*)>;

}  // namespace karat
