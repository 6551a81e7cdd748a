#include "kernel/gpu/admission.h"

#include <random>
#include <vector>

#include "kernel/draw/shape_maker.h"
#include "kernel/gpu/dispatch.h"

namespace karat {

DrawList admissionProbe() {
  const Target target{100, 70};
  ShapeMaker maker(target, 1);
  std::minstd_rand random;
  const auto upTo = [&](double most) { return most * static_cast<double>(random() % 65536) / 65536; };
  const auto somewhere = [&] { return Point{upTo(target.width), upTo(target.height)}; };
  const auto colour = [&] { return static_cast<uint32_t>(random() << 8 | 0x60); };

  // More than one round's worth in one cell, so that pixels are carried between dispatches.
  const Band usual(kDefaultAa);
  std::vector<Shape> shapes(kEntriesPerRound, maker.circle({9.3, 7.7}, 0.03, usual, colour()));

  for (int turn = 0; turn < 12; ++turn) {
    if (turn == 8) maker.clipTo({11, 5, 83, 61});
    const Band band(turn % 4 == 0 ? 0 : upTo(2));
    const double far = 90'000 + upTo(turn % 3 == 0 ? 1e6 : 1e3);
    shapes.insert(shapes.end(),
                  {maker.circle(somewhere(), 3 + turn, band, colour()),
                   maker.ring(somewhere(), 9 + turn, 7, band, colour()),
                   maker.square(somewhere(), 8.3, turn / 2.0, band, colour()),
                   maker.triangle(somewhere(), 9.1, band, colour()),
                   maker.roundLine({1.2, 6.0 * turn}, somewhere(), 3.3, band, colour()),
                   maker.glowSegment({98.1, 6.0 * turn}, somewhere(), 9, 0),
                   maker.ring(somewhere() + Point{0.6, 0.8} * far, far + 1, far - 1, band, colour()),
                   maker.circle(somewhere() - Point{0.8, 0.6} * far, far, band, colour() ^ 0x68)});
  }

  DrawList list{.targets = {target},
                .passes = {{0, 0x20406020, {0, static_cast<uint32_t>(shapes.size())}, maker.work()}},
                .shapes = Buffer<Shape>(shapes.size()),
                .ladders = Buffer<GlowLadder>(1)};
  std::ranges::copy(shapes, list.shapes.begin());
  for (int i = 0; i < kGlowPassCount; ++i) {
    list.ladders[0].passes[i] = {9.0f - 1.7f * i, 0.11f * (i + 1), 0.13f, 40.0f * i, 211.0f, 238.0f};
  }
  return list;
}

}  // namespace karat
