// Every kind of shape that is tested against depth, crossing one another in haze. It ends in floats, so that
// every bit counts.
#include <random>

#include "kernel/draw/depth_maker.h"
#include "kernel/gpu/admission.h"

namespace karat {

DrawList depthProbe() {
  constexpr PixelRect kFrame{0, 0, 64, 48};
  const double kNearnessAtUnitDepth = kNearPlane * kNearnessOfNearPlane;
  DrawList list;
  SideWriter side(*list.side);
  const DepthView view{.stepShare = 0.01,
                       .ground = Vec3{0, 0.01, 0.05} * kNearnessAtUnitDepth,
                       .groundDrop = 1,
                       .haze = HazeRecord{40, 60, 90, 0.8f, depthTerm(0.3 * kNearnessAtUnitDepth), 0.4f},
                       .writesDepth = true};
  DepthMaker maker(kFrame, kFrame, view, side);
  ShapeMaker plain(kFrame, {}, kFrame);

  std::minstd_rand random;
  const auto upTo = [&](double most) { return most * static_cast<double>(random() % 65536) / 65536; };
  const auto somewhere = [&] {
    const double depth = 1 + upTo(3);
    return Projected{depth * upTo(kFrame.right), depth * upTo(kFrame.bottom), depth, kNearnessAtUnitDepth};
  };
  std::vector<Shape> shapes;
  for (uint32_t turn = 0; turn < 8; ++turn) {
    const auto colour = [&] { return static_cast<uint32_t>(random() << 8 | (turn < 4 ? 0xff : 0x70)); };
    const uint32_t ink = colour();
    const Projected at = somewhere();
    const Band band(0.1 + upTo(1));
    shapes.insert(shapes.end(), {maker.triangle({somewhere(), somewhere(), somewhere()},
                                                {ink, turn % 2 == 0 ? ink : colour(), ink}, 0),
                                 maker.rod(at, somewhere(), {0.2, 3.1}, turn % 2 == 0, band, colour(), 0),
                                 maker.marker(plain.ring(at.point(), 6.3, turn / 2.0, band, colour()),
                                              at.nearness(), 6.3, 0)});
  }
  // The segments of one stroke must follow one another.
  for (int i = 0; i < 3; ++i) shapes.push_back(maker.glowSegment(somewhere(), somewhere(), 9, 0, 1, 0));
  Shape push{.style = kPushLayer};
  Shape pop = maker.groundLayer(0.7);
  for (Shape* marker : {&push, &pop}) setBounds(*marker, kFrame);
  shapes.insert(shapes.end(),
                {push, plain.circle({30, 30}, 14.2, Band(2), 0xe0a030c0), pop, maker.endOfRun()});

  list.shapes = Buffer<Shape>(shapes.size());
  std::ranges::copy(shapes, list.shapes.begin());
  list.ladders = probeLadders();
  list.targets = {{kFrame.right, kFrame.bottom, TargetFormat::Float}};
  list.passes = {{.background = 0x20406080,
                  .shapes = {0, static_cast<uint32_t>(shapes.size())},
                  .layers = 1,
                  .deep = true}};
  return list;
}

}  // namespace karat
