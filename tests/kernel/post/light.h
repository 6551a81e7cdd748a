// Drawing small scenes as linear light, and reading it.
#pragma once

#include <fmt/core.h>

#include <cstring>

#include "kernel/image/half.h"
#include "tests/kernel/scene/pictures.h"

namespace karat::test {

// `fields` is the inside of the scene's object, and `items` that of an array.
inline v1::Scene sceneWith(const std::string& fields, const std::string& items, uint32_t width = 64,
                           uint32_t height = 48) {
  return sceneFromJson(fmt::format(R"({{"width": {}, "height": {}, {}, "layers": [{{"items": [{}]}}]}})",
                                   width, height, fields, items));
}

inline Frame drawAs(v1::PixelFormat format, const v1::Scene& scene) {
  v1::View view;
  view.set_format(format);
  return drawOnCpu(scene, view);
}

inline Frame drawLight(const v1::Scene& scene) { return drawAs(v1::RGBA16F, scene); }

inline std::array<uint16_t, 4> wordsAt(const Frame& frame, uint32_t x, uint32_t y) {
  std::array<uint16_t, 4> words{};
  std::memcpy(words.data(), frame.row(y) + x * sizeof words, sizeof words);
  return words;
}

// Premultiplied, with 1 as white.
inline Colour lightAt(const Frame& frame, uint32_t x, uint32_t y) {
  const auto [red, green, blue, alpha] = wordsAt(frame, x, y);
  return {floatFromHalf(red), floatFromHalf(green), floatFromHalf(blue), floatFromHalf(alpha)};
}

// Of the green channel.
inline double totalLight(const Frame& frame) {
  double total = 0;
  for (uint32_t y = 0; y < frame.height; ++y) {
    for (uint32_t x = 0; x < frame.width; ++x) total += lightAt(frame, x, y)[1];
  }
  return total;
}

inline std::string withIntensity(double intensity, const std::string& item) {
  return fmt::format(R"({{"intensity": {}, {})", intensity, item.substr(1));
}

// Whole pixels of one colour.
inline std::string patch(double x, double y, double width, double height, const std::string& colour,
                         double intensity) {
  return withIntensity(intensity, rectItem(x, y, width, height, fmt::format(R"("color": "{}")", colour)));
}

// IEC 61966-2-1.
inline double srgbToLight(double value) {
  return value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
}
inline double lightToSrgb(double light) {
  return light <= 0.0031308 ? light * 12.92 : 1.055 * std::pow(light, 1 / 2.4) - 0.055;
}

// A half's relative error, at most.
inline constexpr double kHalfError = 0x1p-11;

}  // namespace karat::test
