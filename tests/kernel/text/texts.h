// The short ways to a text's pixels, and to fonts that have been tampered with.
#pragma once

#include <map>
#include <string>

#include "karat/v1/provenance.pb.h"
#include "kernel/draw/draw_list.h"
#include "tests/support/scenes.h"

namespace karat::test {

// One black text on a transparent frame. `fields` is the inside of a JSON object, without a fill.
v1::Scene textScene(const std::string& fields, uint32_t width = 240, uint32_t height = 120);
v1::Text& textOf(v1::Scene& scene);
// Adds the asset "mine", and names it as the text's first font.
v1::Scene withFont(v1::Scene scene, const std::string& bytes);

std::string digestOf(const v1::Scene& scene);
v1::Provenance provenanceOf(const v1::Scene& scene);

struct Ink {
  double area = 0;  // the sum of alpha
  double centreX = 0;
  int strongest = 0;
  PixelRect bounds;
};
Ink inkOf(const v1::Scene& scene);

std::string defaultFontBytes(std::string_view name);

using FontTables = std::map<std::string, std::string>;
FontTables tablesOf(const std::string& font);
std::string fontOf(const FontTables& tables);
// Each as two bytes, high first.
std::string fontWords(std::initializer_list<uint32_t> words);

}  // namespace karat::test
