// Graphs, decorations and keyframes, flat and under cameras. They are written as JSON, as users write them.
#include "tests/support/random_decor.h"

#include <fmt/core.h>

#include "tests/support/scenes.h"

namespace karat::test {
namespace {

class DecorDice : public Dice {
 public:
  DecorDice(uint64_t seed, bool inSpace) : Dice(seed), inSpace_(inSpace) {}

  std::string item(uint32_t kind) {
    const std::string content = contentOf(kind);
    return oneIn(3) ? fmt::format(R"({{{}, "animation": {}}})", content, animation())
                    : fmt::format("{{{}}}", content);
  }

  std::string track(int size, double low, double high) {
    std::string keys;
    double time = 0;
    for (uint32_t i = 0, count = 1 + below(3); i < count; ++i, time += between(0.1, 2)) {
      const std::string value = size == 0 ? fmt::format(R"("color": {})", colour())
                                          : fmt::format(R"("value": {})", numbers(size, low, high));
      keys += fmt::format(R"({}{{"time": {}, "easing": {}, {}}})", i == 0 ? "" : ",", time,
                          below(v1::Keyframe::Easing_ARRAYSIZE), value);
    }
    return fmt::format("[{}]", keys);
  }

 private:
  std::string colour() { return fmt::format(R"("#{:08x}")", word() | 0x90); }

  std::string numbers(int count, double low, double high) {
    std::string list;
    for (int i = 0; i < count; ++i) list += fmt::format("{}{:.2f}", i == 0 ? "" : ",", between(low, high));
    return fmt::format("[{}]", list);
  }

  std::string spots(int count) { return numbers(count * (inSpace_ ? 3 : 2), 8, kDecorSide - 8); }
  const char* suffix() const { return inSpace_ ? "3d" : ""; }

  std::string rect() {
    const double corner = between(5, 25);
    return fmt::format(R"({{"x": {0}, "y": {0}, "width": 36, "height": 25, "radius": [{1}]}})", corner,
                       below(9));
  }

  std::string nodes() {
    const std::string centres = spots(5);
    const std::string radii = numbers(5, 1, 6);
    const std::string values = numbers(5, 1, 9);
    const uint32_t shape = below(5);
    const uint32_t ramp = below(v1::Ramp::Name_ARRAYSIZE);
    const bool log = oneIn(2);
    return fmt::format(R"({{"{}": {{"shape": {}, "centers": {}, "radius": {},
        "ramp": {{"values": {}, "name": {}, "log": {}}}}}, "shadow": {{}},
        "halo": {{"envelope": {{"kind": {}, "low": 0.2, "phase": {}}}}}}})",
                       inSpace_ ? "points3d" : "quads", shape, centres, radii, values, ramp, log, below(2),
                       values);
  }

  std::string graph() {
    const std::string markers = nodes();
    const std::string widths = numbers(6, 0.3, 4);
    const uint32_t style = below(3);
    const uint32_t loopOrNot = below(2);
    return fmt::format(
        R"({{"nodes": {}, "edges": [0,1, 1,2, 2,3, 3,4, 4,1, 0,{}], "style": {}, "width": {} {}}})", markers,
        2 * loopOrNot, style, widths, pick({"", R"(, "dashes": {})", R"(, "flow": {"spacing": 15})"}));
  }

  // Arguments are evaluated in any order, so every roll that they use comes first.
  std::string contentOf(uint32_t kind) {
    const std::string ink = colour();
    const std::string at = spots(1);
    const std::string route = spots(4);
    const std::string box = rect();
    const uint32_t seed = below(100);
    switch (kind) {
      case 0:
        return fmt::format(R"("graph": {})", graph());
      case 1:
        return fmt::format(R"("nodes": {})", nodes());
      case 2:
        return fmt::format(R"("halo": {{"centers{}": {}, "radius": [5], "color": [{}]}})", suffix(), route,
                           ink);
      case 3:
        return fmt::format(R"("contactShadow": {{"centers{}": {}, "radius": [9], "color": {}}})", suffix(),
                           route, ink);
      case 4:
        return fmt::format(R"("marchingDashes": {{"points{}": {}, "color": {}}})", suffix(), route, ink);
      case 5:
        return fmt::format(R"("flow": {{"points{}": {}, "color": {}, "spacing": 12, "seed": {}}})", suffix(),
                           route, ink, seed);
      case 6:
        return fmt::format(R"("shockwave": {{"at": {}, "color": {}, "radius": 30, "period": 0.4}})", at, ink);
      case 7:
        return fmt::format(R"("glowRect": {{"rect": {}, "color": {}}})", box, ink);
      case 8:
        return fmt::format(
            R"("glowText": {{"text": {{"text": "Hi", "x": 20, "y": 40, "size": 24}}, "color": {}}})", ink);
      case 9:
        return fmt::format(R"("shimmer": {{"rect": {}, "fill": {{"color": {}}}}})", box, ink);
      case 10:
        return fmt::format(
            R"("reveal": {{"at": {}, "color": {}, "radius": 20, "veil": "#0008", "duration": 2}})", at, ink);
      case 11:
        return fmt::format(
            R"("burst": {{"at": {}, "color": [{}], "count": 20, "radius": 30, "period": 0.5, "seed": {}}})",
            at, ink, seed);
      case 12:
        return fmt::format(R"("iceDrips": {{"at": {}, "width": 40, "length": 16, "seed": {}}})", at, seed);
      case 13:
        return fmt::format(R"("raven": {{"points{}": {}, "color": {}, "size": 36, "duration": 3}})", suffix(),
                           route, ink);
      default:
        return fmt::format(
            R"("glowStroke{}": {{"points": {}, "color": {}, "width": 1, "ground": "DARK", "flow": {{"spacing": 20}}}})",
            suffix(), route, ink);
    }
  }

  std::string animation() {
    const std::array tracks{track(1, 0.4, 1),  track(2, -6, 6),
                            track(1, -30, 30), track(oneIn(2) ? 1 : 2, 0.8, 1.2),
                            track(0, 0, 0),    track(2, -5, 5)};
    return fmt::format(
        R"({{"opacity": {}, "translate": {}, "rotate": {}, "scale": {}, "color": {}, "scroll": {},
                           "origin": [32, 32], "repeat": {}}})",
        tracks[0], tracks[1], tracks[2], tracks[3], tracks[4], tracks[5], below(3));
  }

  bool inSpace_;
};

}  // namespace

std::string randomDecoration(uint32_t kind, uint64_t seed) { return DecorDice(seed, false).item(kind); }

v1::Scene randomDecorScene(uint64_t seed) {
  const uint64_t cameraKind = seed % 3;
  DecorDice dice(seed, cameraKind == 2 && seed % 2 == 0);
  std::string items = dice.item(seed % kDecorKinds);
  for (int i = 0; i < 2; ++i) items += fmt::format(",{}", dice.item(dice.below(kDecorKinds)));
  const std::string zoom = dice.track(1, 0.7, 1.6);
  const std::string turn = dice.track(1, -90, 90);
  const std::string camera =
      cameraKind == 2
          ? fmt::format(
                R"({{"orbit": {{"target": [32, 10, 32], "elevation": 50, "distance": 110}}, "animation": {{"azimuth": {}}}}})",
                turn)
          : fmt::format(R"({{"flat": {{"target": [32, 32]}}, "animation": {{"zoom": {}, "rotation": {}}}}})",
                        zoom, turn);
  const std::string stance =
      cameraKind == 0 ? "" : fmt::format(R"("camera": "eye", "kind": {},)", dice.below(3));
  const char* background = dice.pick({"", "#0c0e16", "#f2efe9"});
  return sceneFromJson(fmt::format(R"({{"width": {0}, "height": {0}, "background": "{1}", "effects": "{2}",
      "cameras": {{"eye": {3}}}, "layers": [{{{4} "items": [{5}]}}]}})",
                                   kDecorSide, background, dice.oneIn(8) ? "NONE" : "FULL", camera, stance,
                                   items));
}

}  // namespace karat::test
