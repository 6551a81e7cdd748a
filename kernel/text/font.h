// An open font and the glyphs that have been read from it. Lengths are in ems, with y down from the baseline.
#pragma once

#include <atomic>
#include <bitset>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kernel/outline/outline.h"
#include "kernel/text/harfbuzz.h"

namespace karat {

// Glyph 0 stands for a character that a font lacks. Some fonts leave it blank, so Karat draws its own box.
inline constexpr uint32_t kMissingGlyph = 0;
inline constexpr double kMissingGlyphAdvance = 0.6;

struct Glyph {
  struct Layer {
    Outline outline;
    std::optional<uint32_t> rgba;  // without one it takes the text's fill
  };

  Outline outline;  // of a layered glyph, all the layers together
  std::vector<Layer> layers;
  std::string_view png;  // a picture that fills `box`, in place of an outline
  Box box;

  bool blank() const { return outline.empty() && png.empty(); }
  bool coloured() const { return !layers.empty() || !png.empty(); }
};

// Any thread may call any method. Errors say what is wrong with the font, as in "is damaged".
class Font {
 public:
  // `owner` keeps the bytes alive.
  Font(std::string_view bytes, std::shared_ptr<const void> owner);

  hb_font_t* shaper() const { return font_.get(); }
  double emsPerUnit() const { return emsPerUnit_; }
  double ascent() const { return ascent_; }
  double descent() const { return descent_; }
  double lineGap() const { return lineGap_; }
  bool bold() const { return bold_; }
  bool italic() const { return italic_; }
  bool coloured() const { return coloured_; }

  bool covers(char32_t character) const {
    return character < ascii_.size() ? ascii_[character] : glyphFor(character) != kMissingGlyph;
  }
  uint32_t glyphFor(char32_t character) const;
  double advanceOf(uint32_t id) const;
  // It lasts as long as the font.
  const Glyph& glyph(uint32_t id) const {
    const Glyph* known = id < byId_.size() ? byId_[id].load(std::memory_order_acquire) : nullptr;
    return known ? *known : readGlyph(id);
  }

  // Worked out on the first call: a font that is only asked what it covers is never read whole.
  const std::string& sha256() const;

  // About how much memory it holds. Others add what they cause HarfBuzz to keep with it.
  size_t heldBytes() const { return heldBytes_; }
  void addHeldBytes(size_t bytes) const { heldBytes_ += bytes; }

 private:
  const Glyph& readGlyph(uint32_t id) const;
  void readLayers(uint32_t id, Glyph& glyph) const;
  void appendOutline(uint32_t id, Outline& outline) const;

  std::string_view bytes_;
  std::shared_ptr<const void> owner_;
  HbOwned<hb_face_t> face_;
  HbOwned<hb_font_t> font_;
  double emsPerUnit_ = 0;
  double ascent_ = 0;
  double descent_ = 0;
  double lineGap_ = 0;
  bool bold_ = false;
  bool italic_ = false;
  bool coloured_ = false;
  std::bitset<128> ascii_;

  mutable std::vector<std::atomic<const Glyph*>> byId_;
  mutable std::atomic<size_t> heldBytes_;
  mutable std::mutex mutex_;  // for the rest
  mutable std::vector<std::unique_ptr<Glyph>> glyphs_;
  mutable std::string sha256_;
};

}  // namespace karat
