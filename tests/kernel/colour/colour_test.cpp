// CSS colour strings: every syntax, what must be refused, and seeded mutations.
#include "kernel/scene/colour.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <random>
#include <string>
#include <vector>

#include "kernel/scene/colour_names.h"

namespace karat {
namespace {

using namespace std::string_view_literals;

const std::vector<std::pair<std::string_view, uint32_t>> kValidColours{
    {"#38bdf8", 0x38bdf8ff},
    {"#38BDF8a0", 0x38bdf8a0},
    {"#f80", 0xff8800ff},
    {"#F80c", 0xff8800cc},
    {" \t#000\r\n", 0x000000ff},
    {"teal", 0x008080ff},
    {"RebeccaPurple", 0x663399ff},
    {"TRANSPARENT", 0x00000000},
    {"rgb(56, 189, 248)", 0x38bdf8ff},
    {"RGBA(56,189,248,.5)", 0x38bdf880},
    {"rgba(56, 189, 248)", 0x38bdf8ff},
    {"rgb( 56 189 248 / 60% )", 0x38bdf899},
    {"rgb(10%, 50%, 100%)", 0x1a80ffff},
    {"rgb(50% 128 none / none)", 0x80800000},
    {"rgb(300 -4 +1e2 / 7)", 0xff0064ff},
    {"rgb(0.4 0.5 1.5)", 0x000102ff},
    {"hsl(120, 100%, 25%)", 0x008000ff},
    {"hsla(240, 100%, 50%, 0.2)", 0x0000ff33},
    {"hsl(-120 100 50)", 0x0000ffff},
    {"hsl(750deg 100% 50%)", 0xff8000ff},
    {"HSL(0.5TURN 60% 70% / 1)", 0x85e0e0ff},
    {"hsl(200grad 100% 50%)", 0x00ffffff},
    {"hsl(3.14159265rad 100% 50%)", 0x00ffffff},
    {"hsl(198, 93%, 60%)", 0x3abff8ff},
    {"hsl(0 -50% 40%)", 0x666666ff},
    {"hwb(150 20% 10%)", 0x33e68cff},
    {"hwb(45 40% 80% / 50%)", 0x55555580},
    {"hwb(none 0 0)", 0xff0000ff},
};

TEST(Colour, ReadsEverySyntax) {
  for (const auto& [text, rgba] : kValidColours) EXPECT_EQ(parseCssColour(text), rgba) << text;
}

TEST(Colour, RefusesWhatCssRefuses) {
  // clang-format off
  for (const std::string_view text : std::initializer_list<std::string_view>{
           "", " ", "#", "#12", "#12345", "#1234567", "#123456789", "#12g", "# 123", "38bdf8", "#12\xff",
           "red\0"sv, "re", "redd", "zzz", "dark blue", "currentcolor", ")", "()", "rgb()", "rgb(1 2)",
           "rgb(1 2 3", "rgb (1 2 3)", "rgb(1 2 3))", "rgb(1 2 3 4)", "rgb(1, 2 3)", "rgb(1 2, 3)",
           "rgb(1, 2, 3 / 1)", "rgb(1 2 3, 1)", "rgb(1, 2, 3,)", "rgb(1 2 3 /)", "rgb(1%, 2, 3)",
           "rgb(none, none, none)", "rgb(1deg 2 3)", "rgb(1 2 3 / 1deg)", "rgb(1px 2 3)", "rgb(1. 2 3)",
           "rgb(1.e1 2 3)", "rgb(inf 2 3)", "rgb(-nan 2 3)", "rgb(--1 2 3)", "rgb(0x1 2 3)", "rgb(1e999 2 3)",
           "hsl(1% 2% 3%)", "hsl(1, 2, 3)", "hsl(1 2deg 3%)", "hsl(1deg2% 3%)", "hwb(1, 2%, 3%)", "lab(1 2 3)"}) {
    EXPECT_EQ(parseCssColour(text), std::nullopt) << text;
  }
  // clang-format on
}

TEST(Colour, FindsEveryName) {
  for (const NamedColour& colour : kNamedColours) EXPECT_EQ(parseCssColour(colour.name), colour.rgba);
}

TEST(Colour, EachSyntaxCanSpellAnyColour) {
  std::mt19937 random(1);
  for (int round = 0; round < 2000; ++round) {
    const uint32_t rgba = random();
    const double red = rgba >> 24, green = rgba >> 16 & 255, blue = rgba >> 8 & 255;
    const double alpha = (rgba & 255) / 255.0;
    const double most = std::max({red, green, blue}), least = std::min({red, green, blue});
    if (most == least) continue;
    const double range = most - least;
    const double hue = 60 * (most == red     ? (green - blue) / range
                             : most == green ? (blue - red) / range + 2
                                             : (red - green) / range + 4);
    const double saturation = 100 * range / std::min(most + least, 510 - most - least);
    for (const std::string& text :
         {fmt::format("#{:08X}", rgba), fmt::format("rgba({}, {}, {}, {})", red, green, blue, alpha),
          fmt::format("hsl({} {}% {}% / {})", hue, saturation, (most + least) / 5.1, alpha),
          fmt::format("hwb({} {}% {}% / {})", hue, least / 2.55, 100 - most / 2.55, alpha)}) {
      ASSERT_EQ(parseCssColour(text), rgba) << text;
    }
  }
}

// KARAT_FUZZ_ROUNDS lengthens the run.
TEST(Colour, MutatedTextReadsTheSameInEitherCase) {
  const char* asked = std::getenv("KARAT_FUZZ_ROUNDS");
  const int rounds = asked ? std::stoi(asked) : 20'000;
  constexpr std::string_view kAlphabet = "0123456789999eee.+-%,/() #afnodegturn\0\xff"sv;
  std::mt19937 random(2);
  int accepted = 0;
  for (int round = 0; round < rounds; ++round) {
    std::string text(kValidColours[random() % kValidColours.size()].first);
    for (uint32_t edits = 1 + random() % 3; edits > 0; --edits) {
      const size_t at = random() % (text.size() + 1);
      text.erase(at, random() % 2);
      text.insert(at, random() % 3, kAlphabet[random() % kAlphabet.size()]);
    }
    // No terminator follows this copy, so a read past its end is one that AddressSanitizer sees.
    std::vector<char> upper(text.begin(), text.end());
    for (char& c : upper) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 32) : c;
    const auto colour = parseCssColour(text);
    ASSERT_EQ(parseCssColour({upper.data(), upper.size()}), colour) << text;
    accepted += colour.has_value();
  }
  EXPECT_GT(accepted, rounds / 20);
  EXPECT_LT(accepted, rounds / 2);
}

}  // namespace
}  // namespace karat
