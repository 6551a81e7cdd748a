// The vector loops of minify.cpp. A sample is premultiplied and has 14 bits, so that the filter's overshoot
// still fits in 16, and two multiplications and their sum are one instruction.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace karat {

// The weights of one result add up to exactly 1 << kWeightBits.
inline constexpr int kWeightBits = 14;
// Rows of sums are padded to a multiple of this many pixels, which the widest vector takes at once.
inline constexpr size_t kSumPixels = 32;
inline constexpr size_t kRowsPerStep = 4;

// One row of the result, while the image's rows are added to it.
struct RowSum {
  int32_t* sums;  // four for each pixel of the image's width, in an order of the loops' own; zero at first
  std::array<int16_t, kRowsPerStep> weights;
};

// Premultiplies rows of straight RGBA8, and adds them to each of `targets`.
void addWeightedRows(const std::array<const uint8_t*, kRowsPerStep>& rows, size_t width,
                     std::span<const RowSum> targets);

// Which pixels of a row make each pixel of the result.
struct ColumnWeights {
  std::span<const uint32_t> first;  // even
  const int16_t* weights;           // `count` for each pixel of the result
  size_t count;                     // a multiple of 4
};

// Filters a finished row of sums along its length, into straight RGBA8, and sets the sums to zero again.
// `scratch` holds four samples a pixel, for the padded width and columns.count more.
void finishRow(int32_t* sums, size_t width, const ColumnWeights& columns, int16_t* scratch, uint8_t* result);

}  // namespace karat
