// What one SVG document may ask of the importer. Each limit lies well above what real drawings need.
#pragma once

#include <cstddef>
#include <cstdint>

namespace karat::svg {

// Once it is inflated, and again once its entities are expanded.
inline constexpr size_t kMostBytes = size_t{128} << 20;
// How much entities may add.
inline constexpr size_t kMostEntityBytes = size_t{16} << 20;
// How much text CSS variables may stand in, and for.
inline constexpr size_t kMostVariableBytes = size_t{64} << 20;
inline constexpr size_t kMostElements = 2'000'000;
inline constexpr size_t kMostAttributes = 16'000'000;
// Elements within elements, references included.
inline constexpr int kMostDepth = 256;

// Documents that are images in one another.
inline constexpr int kMostEmbedding = 4;

// An element weighs 1, and 1 more for each of these that its attributes and text take.
inline constexpr size_t kBytesPerWeight = 256;
// All that is drawn, with every repeat, may weigh this much, and kRepeats times what the document does.
inline constexpr uint64_t kSpareWeight = 1'000'000;
inline constexpr uint64_t kRepeats = 4;

// Steps in matching style sheets: this many, and kStyleStepsPerElement for each element.
inline constexpr uint64_t kSpareStyleSteps = 20'000'000;
inline constexpr uint64_t kStyleStepsPerElement = 50;

inline constexpr int kMostWarnings = 100;

}  // namespace karat::svg
