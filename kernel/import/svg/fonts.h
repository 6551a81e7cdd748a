// CSS font families -> the fonts of a text item: those that the user supplies, those that the document
// embeds, and the defaults.
#pragma once

#include <map>

#include "kernel/asset/scene_assets.h"
#include "kernel/import/svg/translation.h"
#include "kernel/scene/text/text_item.h"

namespace karat::svg {

class FontChoice {
 public:
  static FontChoice& of(Translation& translation);
  explicit FontChoice(Translation& translation);

  // Sets all of a text that decides its letters' shapes and advances.
  void writeFont(const Element& element, const Style& style, v1::Text& text);
  TextMetrics measure(const Element& element, const v1::Text& text);

 private:
  struct Face {
    std::string asset;
    bool bold = false;
    bool italic = false;
  };

  void addFace(std::string_view family, Face face, const v1::Asset& source);
  std::vector<std::string> choose(const Element& element, std::string_view families, bool bold, bool italic);

  Translation& translation_;
  std::multimap<std::string, Face> faces_;  // by family, in lower case
  v1::Scene holder_;                        // of their assets
  std::optional<SceneAssets> assets_;
  std::map<std::tuple<std::string_view, bool, bool>, std::vector<std::string>> chosen_;
};

}  // namespace karat::svg
