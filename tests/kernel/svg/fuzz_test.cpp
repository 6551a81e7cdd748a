// Damaged copies of the project's own drawings. KARAT_TEST_SEEDS sets how many.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>

#include "kernel/base/error.h"
#include "kernel/base/file.h"
#include "tests/kernel/svg/svg_pictures.h"

namespace karat::test {
namespace {

// Mostly keeps the XML well formed, so that the damage reaches the importer proper.
void damageDrawing(std::string& xml, Dice& dice) {
  const auto somewhere = [&] { return static_cast<size_t>(dice.below(static_cast<uint32_t>(xml.size()))); };
  // The place and the length of the next text between two marks.
  const auto next = [&](const char* open, const char* close) {
    const size_t mark = xml.find(open, somewhere());
    const size_t begin = mark == std::string::npos ? 0 : mark + std::string_view(open).size();
    return std::pair(begin, begin == 0 ? 0 : std::min(xml.find_first_of(close, begin), xml.size()) - begin);
  };
  const auto textOf = [&](std::pair<size_t, size_t> range) { return xml.substr(range.first, range.second); };
  const auto put = [&](std::pair<size_t, size_t> range, const std::string& text) {
    if (range.first != 0) xml.replace(range.first, range.second, text);
  };
  const std::string extreme =
      dice.pick({"0", "-1", "1e38", "-1e400", "1e-30", "1e9", "0.00001", "50%", "3em", "", "inherit", "none",
                 "(", "'", "0 0 0 0", "var(--a,var(--b", "color(display-p3 1 0 .5/9%)"});
  const uint32_t kind = dice.below(40);
  if (kind < 10) {
    put(next("=\"", "\""), extreme);
  } else if (kind < 20) {
    const size_t digit = xml.find_first_of("0123456789", somewhere());
    if (digit != std::string::npos) put({digit, 1}, extreme);
  } else if (kind < 25) {
    const std::string value = textOf(next("=\"", "\""));
    put(next("=\"", "\""), value);
  } else if (kind < 31) {
    const std::string id = textOf(next("id=\"", "\""));
    put(next("#", "\");"), id);
  } else if (kind < 39) {
    const std::string id = textOf(next("id=\"", "\""));
    const std::string name = dice.pick({"fill", "stroke", "mask", "clip-path", "filter", "marker-mid", "href",
                                        "transform", "viewBox", "pathLength"});
    const std::string value = name == "pathLength"  ? extreme
                              : name == "href"      ? "#" + id
                              : name == "transform" ? "scale(" + extreme + ")"
                              : name == "viewBox"   ? "0 0 9 " + extreme
                                                    : "url(#" + id + ")";
    const auto [begin, length] = next("<", " />");
    if (length != 0) put({begin + length, 0}, " " + name + "=\"" + value + "\" ");
  } else {
    xml[somewhere()] = static_cast<char>(dice.word());
  }
}

TEST(SvgFuzz, ADamagedDrawingIsRefusedOrMakesAValidScene) {
  std::vector<std::string> drawings;
  for (const char* name : {"features", "features", "figma", "illustrator", "inkscape", "graphviz"})
    drawings.push_back(readFile(std::filesystem::path(KARAT_SVG_SAMPLES) / (name + std::string(".svg"))));
  const char* const given = std::getenv("KARAT_TEST_SEEDS");
  const uint64_t seeds = given ? std::strtoull(given, nullptr, 10) : 300;
  v1::ImportOptions options;
  options.set_skip_unsupported(true);
  v1::View view;
  view.set_fit_width(48);
  view.set_fit_height(48);

  uint64_t drawn = 0;
  for (uint64_t seed = 0; seed < seeds; ++seed) {
    Dice dice(seed);
    std::string xml = drawings[seed % drawings.size()];
    for (uint32_t left = 1 + dice.below(12); left > 0; --left) damageDrawing(xml, dice);
    std::optional<v1::Scene> scene;
    try {
      scene = svg::importSvg(xml, options);
      drawOnCpu(*scene, view);
      ++drawn;
    } catch (const Error& error) {
      // Only the importer may find fault with the input; the scene that it makes can at worst be too much.
      EXPECT_TRUE(error.code() == ErrorCode::OverLimit || (!scene && error.code() == ErrorCode::BadInput))
          << "seed " << seed << ": " << error.what();
    }
  }
  EXPECT_GT(drawn, seeds / 3);
  EXPECT_LT(drawn, seeds);
}

}  // namespace
}  // namespace karat::test
