// The fonts that one rendering of a scene names, and the record of those that it used.
#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <set>

#include "karat/v1/scene.pb.h"
#include "kernel/asset/scene_assets.h"
#include "kernel/base/error.h"
#include "kernel/text/fallback.h"
#include "kernel/text/font_store.h"

namespace karat {

inline constexpr int kMostFontsPerText = 32;
// Distinct pairs of a language and a list of features. HarfBuzz makes and keeps a plan for each.
inline constexpr size_t kMostTypographies = 256;

// Any thread may call any method.
class SceneFont final : public ListedFont {
 public:
  SceneFont(const DefaultFont& source, bool bold);
  SceneFont(std::string assetName, std::string sha256, std::shared_ptr<const Font> font);

  const Font& font() override {
    const Font* const known = open_.load(std::memory_order_acquire);
    return known ? *known : openNow();
  }
  // These two are for a font that is open.
  const Glyph& glyph(uint32_t id) {
    try {
      return font().glyph(id);
    } catch (const Error& error) {
      refuse(error);
    }
  }
  void recordUse(SceneAssets& assets);

  // Gives the font's name to an error that is worded as Font's are.
  [[noreturn]] void refuse(const Error& error) const;

 private:
  const Font& openNow();

  const DefaultFont* source_ = nullptr;
  bool bold_ = false;
  std::string name_;
  std::string sha256_;  // of an asset
  std::mutex mutex_;
  std::shared_ptr<const Font> font_;
  std::atomic<const Font*> open_ = nullptr;
  std::atomic<bool> recorded_ = false;
};

// Any thread may call any method.
class SceneFonts {
 public:
  static SceneFonts& of(SceneAssets& assets);
  explicit SceneFonts(SceneAssets& assets);

  // Differs for each rendering in the process.
  uint64_t frame() const { return frame_; }

  // Replaces `list` with SceneFonts: the text's own, then the defaults that it has not named. Its own and the
  // first are open, so that a missing or damaged one is an error whatever the text says.
  void listFonts(const v1::Text& text, std::vector<ListedFont*>& list);

  // For a text with a language or features. Refuses more than kMostTypographies.
  void admitTypography(const v1::Text& text, const Font& first);

 private:
  SceneFont& defaultFont(size_t index, bool bold) { return *defaults_[2 * index + (bold ? 1 : 0)]; }
  SceneFont& assetFont(const std::string& field, const std::string& name);

  SceneAssets& assets_;
  uint64_t frame_;
  std::vector<std::unique_ptr<SceneFont>> defaults_;
  std::mutex mutex_;  // for the rest
  std::set<std::string> typographies_;
};

}  // namespace karat
