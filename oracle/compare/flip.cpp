// LDR FLIP (Andersson and others, 2020): the difference seen when flipping between two pictures. A colour
// error, taken after blurring as the eye does, is amplified where edges or points differ.
#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "kernel/draw/srgb.h"
#include "oracle/compare/score.h"

namespace karat {
namespace {

constexpr double kPixelsPerDegree = 67;
// Three standard deviations of the widest contrast sensitivity filter.
constexpr int kFlipRadius = 10;

using Triple = std::array<float, 3>;
using Matrix = std::array<Triple, 3>;

// XYZ is relative to D65 throughout, so that white is (1, 1, 1).
constexpr Matrix kXyzFromRgb{{{0.4339499F, 0.3762098F, 0.1898403F},
                              {0.2126729F, 0.7151521F, 0.0721750F},
                              {0.0177566F, 0.1094680F, 0.8727754F}}};
constexpr Matrix kRgbFromXyz{{{3.0799545F, -1.5371385F, -0.5428160F},
                              {-0.9212583F, 1.8760108F, 0.0452474F},
                              {0.0528874F, -0.2040259F, 1.1511385F}}};

inline Triple transformed(const Matrix& m, const Triple& v) {
  return {m[0][0] * v[0] + m[0][1] * v[1] + m[0][2] * v[2], m[1][0] * v[0] + m[1][1] * v[1] + m[1][2] * v[2],
          m[2][0] * v[0] + m[2][1] * v[1] + m[2][2] * v[2]};
}

struct FlipFilters {
  Taps achromatic;
  Taps redGreen;
  // Blue-yellow sensitivity is the sum of two Gaussians.
  Taps blueYellowWide;
  Taps blueYellowNarrow;
  float wideShare;
  Taps smooth;
  Taps edge;
  Taps point;
  std::array<float, 256> light;
};

// The paper gives each sensitivity as a * sqrt(pi / b) * exp(-pi^2 x^2 / b), with x in degrees.
Taps sensitivityTaps(double b) {
  const double sigma = std::sqrt(b / 2) / std::numbers::pi * kPixelsPerDegree;
  // Past five deviations a tap is lost in rounding.
  return gaussianTaps(sigma, std::min(kFlipRadius, static_cast<int>(5 * sigma)));
}

// A Gaussian times `shape`, scaled so that the positive taps sum to 1 and the negative ones to -1.
Taps detectorTaps(Taps taps, const auto& shape) {
  float positive = 0;
  float negative = 0;
  for (size_t i = 0; i < taps.size(); ++i) {
    taps[i] *= shape(static_cast<double>(i) - (taps.size() - 1) / 2.0);
    (taps[i] > 0 ? positive : negative) += std::abs(taps[i]);
  }
  for (float& tap : taps) tap /= tap > 0 ? positive : negative;
  return taps;
}

FlipFilters makeFlipFilters() {
  constexpr double kFeatureSigma = 0.5 * 0.082 * kPixelsPerDegree;
  const Taps feature = gaussianTaps(kFeatureSigma, static_cast<int>(std::ceil(3 * kFeatureSigma)));
  const auto volume = [](double a, double b) {
    return a / std::sqrt(b) * std::pow(sumOf(sensitivityTaps(b)), 2);
  };
  FlipFilters filters{
      .achromatic = normalised(sensitivityTaps(0.0047)),
      .redGreen = normalised(sensitivityTaps(0.0053)),
      .blueYellowWide = normalised(sensitivityTaps(0.04)),
      .blueYellowNarrow = normalised(sensitivityTaps(0.025)),
      .wideShare = static_cast<float>(volume(34.1, 0.04) / (volume(34.1, 0.04) + volume(13.5, 0.025))),
      .smooth = normalised(feature),
      .edge = detectorTaps(feature, [](double x) { return -x; }),
      .point = detectorTaps(feature, [](double x) { return x * x / (kFeatureSigma * kFeatureSigma) - 1; })};
  std::ranges::copy(lightOfLevels(), std::begin(filters.light));
  return filters;
}

// A guess from the exponent's bits and two of Halley's steps, which unlike std::cbrt the compiler can
// vectorise.
inline float cubeRoot(float value) {
  auto root = std::bit_cast<float>(std::bit_cast<uint32_t>(value) / 3 + 0x2a510680U);
  for (int step = 0; step < 2; ++step) {
    const float cube = root * root * root;
    root *= (cube + 2 * value) / (2 * cube + value);
  }
  return root;
}

// L*a*b*, with chroma scaled by lightness for the Hunt effect.
inline Triple huntLab(const Triple& rgb) {
  constexpr float kKnee = 6.0F / 29;
  Triple f = transformed(kXyzFromRgb, rgb);
  for (float& t : f) {
    // The toe is the root's tangent at the knee, so below the knee it adds just what the root lacks.
    const float aboveKnee = std::max(t, kKnee * kKnee * kKnee);
    t = cubeRoot(aboveKnee) + (t - aboveKnee) / (3 * kKnee * kKnee);
  }
  const float lightness = 116 * f[1] - 16;
  return {lightness, 5 * lightness * (f[0] - f[1]), 2 * lightness * (f[1] - f[2])};
}

inline float hyabDistance(const Triple& a, const Triple& b) {
  return std::abs(a[0] - b[0]) + std::sqrt((a[1] - b[1]) * (a[1] - b[1]) + (a[2] - b[2]) * (a[2] - b[2]));
}

// What the eye makes of one tile.
struct Percept {
  std::array<Plane, 3> lab;
  Plane edges;
  Plane points;

  Triple labAt(size_t i) const { return {lab[0][i], lab[1][i], lab[2][i]}; }
};

Plane featureStrength(const Plane& luminance, const Plane& smoothedDown, const Taps& detector,
                      const Taps& smooth) {
  Plane across = filterAcross(smoothedDown, detector, kFlipRadius);
  const Plane down = filterAcross(filterDown(luminance, detector, kFlipRadius), smooth, kFlipRadius);
  for (size_t i = 0; i < across.size(); ++i) across[i] = std::sqrt(across[i] * across[i] + down[i] * down[i]);
  return across;
}

Percept perceive(const OpaqueTile& tile, const FlipFilters& filters) {
  // The opponent channels of YCxCz, without the scales and offsets that blurring would leave alone.
  Plane luminance{tile.width, tile.height}, redGreen{tile.width, tile.height},
      blueYellow{tile.width, tile.height};
  for (size_t i = 0; i < luminance.size(); ++i) {
    const auto light = [&](size_t channel) { return filters.light[tile.channels[channel][i]]; };
    const auto [x, y, z] = transformed(kXyzFromRgb, {light(0), light(1), light(2)});
    luminance[i] = y;
    redGreen[i] = x - y;
    blueYellow[i] = y - z;
  }
  const Plane smoothedDown = filterDown(luminance, filters.smooth, kFlipRadius);
  Percept percept{
      {blur(luminance, filters.achromatic, kFlipRadius), blur(redGreen, filters.redGreen, kFlipRadius),
       blur(blueYellow, filters.blueYellowWide, kFlipRadius)},
      featureStrength(luminance, smoothedDown, filters.edge, filters.smooth),
      featureStrength(luminance, smoothedDown, filters.point, filters.smooth)};
  const Plane narrow = blur(blueYellow, filters.blueYellowNarrow, kFlipRadius);
  auto& [first, second, third] = percept.lab;
  const float wideShare = filters.wideShare;
  for (size_t i = 0; i < narrow.size(); ++i) {
    const float y = first[i];
    const float z = y - (wideShare * third[i] + (1 - wideShare) * narrow[i]);
    Triple rgb = transformed(kRgbFromXyz, {y + second[i], y, z});
    for (float& channel : rgb) channel = std::min(std::max(channel, 0.0F), 1.0F);
    const Triple lab = huntLab(rgb);
    first[i] = lab[0];
    second[i] = lab[1];
    third[i] = lab[2];
  }
  return percept;
}

// Stretches the first 40% of the range of distances over 95% of the range of errors.
float colourError(float distance) {
  constexpr float kExponent = 0.7F;
  static const float largest = std::pow(hyabDistance(huntLab({0, 1, 0}), huntLab({0, 0, 1})), kExponent);
  const float share = std::pow(distance, kExponent) / largest;
  return share < 0.4F ? share * (0.95F / 0.4F) : 0.95F + (share - 0.4F) * (0.05F / 0.6F);
}

Plane flipErrors(const OpaqueTile& expected, const OpaqueTile& actual) {
  static const FlipFilters filters = makeFlipFilters();
  const Percept a = perceive(expected, filters);
  const Percept b = perceive(actual, filters);
  Plane errors{a.edges.width, a.edges.height};
  for (size_t i = 0; i < errors.size(); ++i) {
    const float distance = hyabDistance(a.labAt(i), b.labAt(i));
    const float features = std::max(std::abs(a.edges[i] - b.edges[i]), std::abs(a.points[i] - b.points[i]));
    const float featureError = std::sqrt(features / std::numbers::sqrt2_v<float>);
    errors[i] = distance == 0 ? 0 : std::pow(colourError(distance), 1 - featureError);
  }
  return errors;
}

}  // namespace

const ScoreMetric kFlip{kFlipRadius, flipErrors};

}  // namespace karat
