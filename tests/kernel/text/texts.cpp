#include "tests/kernel/text/texts.h"

#include <climits>

#include "kernel/asset/scene_assets.h"
#include "kernel/base/file.h"
#include "kernel/draw/digest.h"
#include "kernel/scene/lower.h"
#include "kernel/text/font_store.h"

namespace karat::test {

v1::Scene textScene(const std::string& fields, uint32_t width, uint32_t height) {
  return sceneOf(width, height, "", R"({"text": {"fill": {"color": "black"}, )" + fields + "}}");
}

v1::Text& textOf(v1::Scene& scene) { return *scene.mutable_layers(0)->mutable_items(0)->mutable_text(); }

v1::Scene withFont(v1::Scene scene, const std::string& bytes) {
  (*scene.mutable_assets())["mine"].set_data(bytes);
  textOf(scene).add_fonts("mine");
  return scene;
}

std::string digestOf(const v1::Scene& scene) { return digest(drawOnCpu(scene).view()); }

v1::Provenance provenanceOf(const v1::Scene& scene) {
  SceneAssets assets(scene);
  lower(scene, {}, assets);
  return assets.provenance();
}

Ink inkOf(const v1::Scene& scene) {
  const Frame frame = drawOnCpu(scene);
  Ink ink{.bounds = {INT_MAX, INT_MAX, 0, 0}};
  for (int y = 0; y < static_cast<int>(frame.height); ++y) {
    const uint8_t* const row = frame.row(y);
    for (int x = 0; x < static_cast<int>(frame.width); ++x) {
      const int alpha = row[4 * x + 3];
      if (alpha == 0) continue;
      ink.area += alpha / 255.0;
      ink.centreX += (x + 0.5) * alpha / 255.0;
      ink.strongest = std::max(ink.strongest, alpha);
      ink.bounds = {std::min(ink.bounds.left, x), std::min(ink.bounds.top, y),
                    std::max(ink.bounds.right, x + 1), y + 1};
    }
  }
  if (ink.area > 0) ink.centreX /= ink.area;
  return ink;
}

std::string defaultFontBytes(std::string_view name) {
  return readFile(std::ranges::find(kDefaultFonts, name, &DefaultFont::name)->path(false));
}

FontTables tablesOf(const std::string& font) {
  const auto number = [&](size_t offset, size_t size) {
    size_t value = 0;
    for (const char byte : font.substr(offset, size)) value = value << 8 | static_cast<uint8_t>(byte);
    return value;
  };
  FontTables tables;
  for (size_t record = 12; record < 12 + 16 * number(4, 2); record += 16) {
    tables[font.substr(record, 4)] = font.substr(number(record + 8, 4), number(record + 12, 4));
  }
  return tables;
}

std::string fontOf(const FontTables& tables) {
  const auto count = static_cast<uint32_t>(tables.size());
  std::string directory = fontWords({1, 0, count, 0, 0, 0});
  std::string data;
  for (const auto& [tag, table] : tables) {
    data.resize((data.size() + 3) / 4 * 4);
    const auto offset = static_cast<uint32_t>(12 + 16 * count + data.size());
    const auto size = static_cast<uint32_t>(table.size());
    directory += tag + fontWords({0, 0, offset >> 16, offset, size >> 16, size});
    data += table;
  }
  return directory + data;
}

std::string fontWords(std::initializer_list<uint32_t> words) {
  std::string bytes;
  for (const uint32_t word : words) bytes += {static_cast<char>(word >> 8), static_cast<char>(word)};
  return bytes;
}

}  // namespace karat::test
