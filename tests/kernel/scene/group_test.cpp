// Transforms, opacity, clips, masks and blend modes against their definitions.
#include <gmock/gmock.h>

#include <numbers>

#include "kernel/scene/lower.h"
#include "tests/kernel/scene/pictures.h"
#include "tests/support/errors.h"

namespace karat::test {
namespace {

using Rgb = std::array<double, 3>;

// CSS Compositing and Blending Level 1, formula by formula.
double blendChannel(v1::Group::Blend mode, double b, double s) {
  using G = v1::Group;
  const double lifted = b <= 0.25 ? ((16 * b - 12) * b + 4) * b : std::sqrt(b);
  switch (mode) {
    case G::MULTIPLY:
      return b * s;
    case G::SCREEN:
      return b + s - b * s;
    case G::OVERLAY:
      return blendChannel(G::HARD_LIGHT, s, b);
    case G::DARKEN:
      return std::min(b, s);
    case G::LIGHTEN:
      return std::max(b, s);
    case G::COLOR_DODGE:
      return b == 0 ? 0 : s == 1 ? 1 : std::min(1.0, b / (1 - s));
    case G::COLOR_BURN:
      return b == 1 ? 1 : s == 0 ? 0 : 1 - std::min(1.0, (1 - b) / s);
    case G::HARD_LIGHT:
      return s <= 0.5 ? b * 2 * s : blendChannel(G::SCREEN, b, 2 * s - 1);
    case G::SOFT_LIGHT:
      return s <= 0.5 ? b - (1 - 2 * s) * b * (1 - b) : b + (2 * s - 1) * (lifted - b);
    case G::DIFFERENCE:
      return std::abs(b - s);
    case G::EXCLUSION:
      return b + s - 2 * b * s;
    default:
      return s;
  }
}

double lum(const Rgb& c) { return 0.3 * c[0] + 0.59 * c[1] + 0.11 * c[2]; }
double sat(const Rgb& c) { return std::ranges::max(c) - std::ranges::min(c); }

Rgb setLum(Rgb c, double l) {
  const double shift = l - lum(c);
  for (double& v : c) v += shift;
  const auto [low, high] = std::ranges::minmax(c);
  for (double& v : c) {
    if (low < -1e-12) v = l + (v - l) * l / (l - low);
    if (high > 1 + 1e-12) v = l + (v - l) * (1 - l) / (high - l);
  }
  return c;
}

Rgb setSat(Rgb c, double s) {
  const auto [low, high] = std::ranges::minmax(c);
  for (double& v : c) v = high > low ? (v - low) * s / (high - low) : 0;
  return c;
}

Colour composite(v1::Group::Blend mode, uint32_t under, uint32_t top) {
  const auto rgbOf = [](uint32_t c) {
    return Rgb{(c >> 24) / 255.0, (c >> 16 & 255) / 255.0, (c >> 8 & 255) / 255.0};
  };
  const Rgb b = rgbOf(under);
  const Rgb s = rgbOf(top);
  Rgb mixed{blendChannel(mode, b[0], s[0]), blendChannel(mode, b[1], s[1]), blendChannel(mode, b[2], s[2])};
  if (mode == v1::Group::HUE) mixed = setLum(setSat(s, sat(b)), lum(b));
  if (mode == v1::Group::SATURATION) mixed = setLum(setSat(b, sat(s)), lum(b));
  if (mode == v1::Group::COLOR) mixed = setLum(s, lum(b));
  if (mode == v1::Group::LUMINOSITY) mixed = setLum(b, lum(s));

  const double ab = (under & 255) / 255.0;
  const double as = (top & 255) / 255.0;
  const bool adds = mode == v1::Group::ADD;
  const double alpha = adds ? std::min(ab + as, 1.0) : as + ab * (1 - as);
  Colour result{0, 0, 0, 255 * alpha};
  for (int c = 0; c < 3; ++c) {
    const double sum = adds ? std::min(b[c] * ab + s[c] * as, 1.0)
                            : as * ((1 - ab) * s[c] + ab * mixed[c]) + (1 - as) * ab * b[c];
    result[c] = 255 * sum / alpha;
  }
  return result;
}

TEST(Group, BlendsAsCssSays) {
  Dice dice(1);
  std::array<uint32_t, 30> colours{0x000000ff, 0xffffffff, 0xff0000ff, 0x808080ff, 0xffffff33, 0x00ff0077};
  for (size_t i = 6; i < colours.size(); ++i) colours[i] = dice.word() | (i % 2 ? 0xff : 1);
  std::string columns;
  std::string rows;
  for (size_t i = 0; i < colours.size(); ++i) {
    const std::string paint = fmt::format(R"("rgba": {})", colours[i]);
    columns += rectItem(4.0 * i, 0, 4, 90, paint) + ",";
    rows += (i ? "," : "") + rectItem(0, 3.0 * i, 120, 3, paint);
  }
  for (int number = 0; number < v1::Group::Blend_ARRAYSIZE; ++number) {
    const auto mode = static_cast<v1::Group::Blend>(number);
    const Frame frame = drawItems(columns + groupItem(fmt::format(R"("blend": {})", number), rows));
    const auto expected = [&](double x, double y) {
      return composite(mode, colours[static_cast<int>(x / 4)], colours[static_cast<int>(y / 3)]);
    };
    EXPECT_LE(worstError(frame, expected), 1) << v1::Group::Blend_Name(mode);
  }
}

const std::string kOverlapping =
    rectItem(10, 10, 60, 50, R"("color": "red")") + "," + rectItem(40, 30, 60, 50, R"("color": "blue")");

TEST(Group, AppliesOpacityOnceToAllItsItems) {
  const Frame frame = drawItems(groupItem(R"("opacity": 0.4)", kOverlapping));
  EXPECT_THAT(pixelAt(frame, 50, 40), testing::ElementsAre(0, 0, 255, 102));
  EXPECT_THAT(pixelAt(frame, 20, 20), testing::ElementsAre(255, 0, 0, 102));
}

TEST(Group, HidesTheBackdropFromBlendModesOnlyWhenIsolated) {
  const std::string multiplied = groupItem(R"("blend": "MULTIPLY")", kOverlapping);
  EXPECT_THAT(pixelAt(drawItems(groupItem(R"("isolate": false)", multiplied), "#404040"), 20, 20),
              testing::ElementsAre(64, 0, 0, 255));
  EXPECT_THAT(pixelAt(drawItems(groupItem(R"("isolate": true)", multiplied), "#404040"), 20, 20),
              testing::ElementsAre(255, 0, 0, 255));
}

TEST(Group, ClipsToAPathAsThatPathWouldFill) {
  const char* star = R"("d": "M60 2 L85 88 L8 30 L112 30 L35 88 Z", "fillRule": "EVEN_ODD")";
  const Frame clipped = drawItems(groupItem(fmt::format(R"("clipPath": {{{}}})", star),
                                            rectItem(-9, -9, 200, 200, R"("color": "teal")")));
  EXPECT_LE(worstDifference(
                clipped, drawItems(fmt::format(R"({{"path": {{{}, "fill": {{"color": "teal"}}}}}})", star))),
            1);
  EXPECT_GT(inkIn(clipped), 1000);
}

TEST(Group, MasksByAlphaOrByLuminance) {
  const auto maskedBy = [](const char* kind) {
    return drawItems(groupItem(fmt::format(R"("mask": {{"kind": "{}", "items": [{}]}})", kind,
                                           rectItem(0, 0, 50, 90, R"("color": "#00ff0080")")),
                               kOverlapping));
  };
  EXPECT_THAT(pixelAt(maskedBy("ALPHA"), 20, 20), testing::ElementsAre(255, 0, 0, 128));
  EXPECT_THAT(pixelAt(maskedBy("LUMINANCE"), 20, 20), testing::ElementsAre(255, 0, 0, 92));
  EXPECT_EQ(pixelAt(maskedBy("ALPHA"), 50, 40)[3], 0);
  EXPECT_EQ(inkIn(drawItems(groupItem(R"("mask": {})", kOverlapping))), 0);
}

TEST(Group, TurnsAndMirrorsDistanceFieldsAndTheirClips) {
  for (uint64_t seed = 0; seed < 40; ++seed) {
    v1::Scene scene = randomScene(seed);
    scene.mutable_layers()->DeleteSubrange(1, scene.layers_size() - 1);
    v1::Layer& layer = *scene.mutable_layers(0);
    layer.clear_clip();
    // A hard edge breaks its ties toward the frame's own top left.
    for (v1::Item& item : *layer.mutable_items()) {
      if (item.has_lines()) item.mutable_lines()->clear_aa();
      if (item.has_quads()) item.mutable_quads()->clear_aa();
    }
    const Frame upright = drawOnCpu(scene);

    const bool mirrored = seed % 2 == 0;
    v1::Group group;
    group.mutable_items()->Swap(layer.mutable_items());
    for (const double term : {0.0, 1.0, mirrored ? 1.0 : -1.0, 0.0, mirrored ? 0.0 : upright.height, 0.0})
      group.add_transform(term);
    *layer.add_items()->mutable_group() = group;
    scene.set_width(upright.height);
    scene.set_height(upright.width);
    const auto expected = [&](double x, double y) {
      return colourAt(upright, y, mirrored ? x : upright.height - x);
    };
    EXPECT_LE(worstError(drawOnCpu(scene), expected), 2) << "seed " << seed;
  }
}

TEST(Group, StretchesDistanceFields) {
  const char* stretch = R"("transform": [2, 0.3, 0.5, 0.8, 60, 45])";
  const auto ink = [&](const std::string& batch) {
    return inkIn(drawItems(groupItem(stretch, "{" + batch + R"(, "color": ["red"]}})"))) / 1.45;
  };
  constexpr double kPi = std::numbers::pi;
  EXPECT_NEAR(ink(R"("quads": {"shape": "RING", "centers": [0, 0], "radius": [20], "inner": [10])"),
              kPi * 300, 4);
  EXPECT_NEAR(ink(R"("quads": {"shape": "TRIANGLE", "centers": [0, 0], "radius": [20])"), 800, 2);
  EXPECT_NEAR(ink(R"("lines": {"points": [-15, 0, 15, 0], "width": [10])"), 300 + kPi * 25, 2);
  const Frame soft = drawItems(
      groupItem(stretch, R"({"quads": {"centers": [0, 0], "radius": [15], "aa": [20], "color": ["red"]}})"));
  EXPECT_NEAR(pixelAt(soft, 90, 49)[3], 128, 10);
  EXPECT_GT(pixelAt(soft, 100, 51)[3], 20);
}

TEST(Group, TurnsAnItemsClipWithIt) {
  const Frame frame = drawItems(groupItem(
      R"("transform": [0.8, 0.6, -0.6, 0.8, 50, 5])",
      R"({"clip": {"width": 50, "height": 40}, "quads": {"centers": [0, 0], "radius": [999], "color": ["red"]}})"));
  EXPECT_NEAR(inkIn(frame), 2000, 15);
}

TEST(Group, KeepsItsBlendModeUnderATurnedClip) {
  const std::string cyan = rectItem(-99, -99, 300, 300, R"("color": "cyan")");
  const auto underTurnedClip = [](const std::string& item) {
    return drawItems(groupItem(R"("transform": [0.8, 0.6, -0.6, 0.8, 50, 5])",
                               R"({"clip": {"width": 50, "height": 40}, )" + item.substr(1)),
                     "yellow");
  };
  const Frame green = underTurnedClip(rectItem(-99, -99, 300, 300, R"("color": "lime")"));
  const std::string multiplied = groupItem(R"("blend": "MULTIPLY")", cyan);
  EXPECT_EQ(worstDifference(underTurnedClip(multiplied), green), 0);
  const std::string yellow = rectItem(-99, -99, 300, 300, R"("color": "yellow")");
  EXPECT_EQ(worstDifference(underTurnedClip(groupItem(R"("opacity": 1)", yellow + "," + multiplied)), green),
            0);
  EXPECT_EQ(
      worstDifference(underTurnedClip(groupItem(R"("isolate": true)", multiplied)), underTurnedClip(cyan)),
      0);
}

TEST(Group, LetsAGlowFollowAPath) {
  const auto glow = [](const char* way) {
    return drawItems(fmt::format(R"({{"glowStroke": {{{}, "color": "cyan", "ground": "DARK"}}}})", way));
  };
  EXPECT_LE(worstDifference(glow(R"("path": {"d": "M20 20 H100 V70 Z"})"),
                            glow(R"("points": [20, 20, 100, 20, 100, 70, 20, 20])")),
            1);
  const Frame circle = glow(R"("path": {"ellipse": {"cx": 60.5, "cy": 45.5, "rx": 25}})");
  EXPECT_EQ(pixelAt(circle, 75, 65)[3], 255);
  EXPECT_EQ(pixelAt(circle, 60, 45)[3], 0);
}

std::string nested(int depth, const std::string& fields) {
  std::string items = kOverlapping;
  for (; depth > 0; --depth) items = groupItem(fields, items);
  return items;
}

TEST(Group, Nests24DeepAndNoDeeper) {
  const char* fields =
      R"("opacity": 0.97, "clipPath": {"ellipse": {"rx": 500}}, "transform": [1, 0, 0, 1, 0.5, 0])";
  EXPECT_NEAR(pixelAt(drawItems(nested(24, fields)), 23, 20)[3], 255 * std::pow(0.97, 24), 0.5);
  EXPECT_THAT([&] { drawItems(nested(25, fields)); },
              FailsWith(ErrorCode::OverLimit, "nest more than 24 deep"));
}

TEST(Group, TakesOnlyTheLayersAndTargetsThatItNeeds) {
  const auto lowered = [](const char* fields) {
    return lower(sceneOf(4000, 4000, "", groupItem(fields, kOverlapping)), {});
  };
  EXPECT_EQ(lowered(R"("transform": [1, 0, 0, 1, 3, 3], "opacity": 1)").passes[0].layers, 0U);
  const DrawList faded = lowered(R"("opacity": 0.5)");
  EXPECT_EQ(faded.targets.size(), 1U);
  EXPECT_EQ(faded.passes[0].layers, 1U);
  EXPECT_LE(boundsOf(faded.shapes[0]).width(), 96);
  const DrawList blurred = lowered(R"("blur": {"sigma": [2]})");
  ASSERT_EQ(blurred.targets.size(), 4U);
  for (int i = 0; i < 3; ++i) EXPECT_LE(blurred.targets[i].width * blurred.targets[i].height, 112U * 92U);
}

TEST(Group, HoldsFewOfItsThousandsOfShadowsAtOnce) {
  std::string cards;
  for (int i = 0; i < 600; ++i) {
    cards += (i ? "," : "") +
             groupItem(R"("opacity": 0.1, "shadow": {"dy": 3, "sigma": [2], "color": "black"})",
                       rectItem(i % 31, i % 23, 80, 60, fmt::format(R"-("color": "hsl({} 80% 50%)")-", i)));
  }
  for (const char* background : {"", "white"}) {
    const DrawList list = lower(sceneOf(120, 90, background, cards), {});
    for (const Pass& pass : list.passes) EXPECT_LT(pass.inputs.size(), 500U);
  }
  // Within a layer a pass cannot break.
  EXPECT_EQ(worstDifference(drawItems(cards), drawItems(groupItem(R"("isolate": true)", cards))), 0);
}

TEST(Group, DoesNoWorkFarOutsideItsClipPath) {
  const DrawList list = lower(
      sceneOf(
          4000, 4000, "",
          groupItem(R"("blur": {"sigma": [2]}, "clipPath": {"ellipse": {"cx": 900, "cy": 900, "rx": 20}})",
                    rectItem(0, 0, 4000, 4000, R"("color": "red")"))),
      {});
  EXPECT_LE(list.targets[0].width * list.targets[0].height, 70U * 70U);
  EXPECT_LE(list.shapes.size(), 30U);
}

TEST(Group, NamesABadFieldDeepInsideEvenIfUnseen) {
  const std::string bad = R"({"quads": {"centers": [0, 0], "radius": [-1], "color": ["red"]}})";
  for (const char* fields :
       {R"("opacity": 0)", R"("transform": [0, 0, 0, 0, 0, 0], "blur": {"sigma": [3]})"}) {
    EXPECT_THAT([&] { drawItems(groupItem(fields, groupItem(R"("mask": {"items": [)" + bad + "]}", ""))); },
                FailsWith(ErrorCode::BadInput,
                          "layers[0].items[0].group.items[0].group.mask.items[0].quads.radius[0]"));
  }
  EXPECT_THAT([] { drawItems(groupItem(R"("clipPath": {"d": "M0 0 L"})", "")); },
              FailsWith(ErrorCode::BadInput, "group.clipPath.d"));
}

// A long list is planned by a shorter way.
TEST(Group, ALongListDrawsAsItsPartsDo) {
  const char* const kinds[] = {
      R"({"quads": {"centers": [0, 0, 3, 3], "radius": [2], "color": ["#f008"], "aa": [2]}})",
      R"({"lines": {"points": [0, 0, 5, 9], "color": ["#0f08"]}})",
      R"({"path": {"ellipse": {"rx": 3}, "fill": {"color": "#00f8"}}})",
      R"({"clip": {"width": 40, "height": 40}, "quads": {"centers": [0, 0], "radius": [4], "color": ["gold"]}})",
      R"({"group": {"blur": {"sigma": [1]}, "items": [{"lines": {"points": [9, 9, 30, 9], "color": ["red"]}}]}})"};
  v1::Scene items = sceneOf(120, 90, "", "");
  for (int i = 0; i < 150; ++i) {
    v1::Item item = sceneOf(1, 1, "", kinds[i % std::size(kinds)]).layers(0).items(0);
    if (item.has_quads()) item.mutable_quads()->set_centers(0, i * 0.7);
    if (item.has_lines()) item.mutable_lines()->set_points(2, i * 0.7);
    if (item.has_path()) item.mutable_path()->mutable_ellipse()->set_cx(i * 0.7);
    *items.mutable_layers(0)->add_items() = item;
  }
  const auto inGroupsOf = [&](int count, double stretch) {
    v1::Scene scene = sceneOf(120, 90, "", "");
    v1::Group* group = nullptr;
    for (int i = 0; i < items.layers(0).items_size(); ++i) {
      if (i % count == 0) {
        group = scene.mutable_layers(0)->add_items()->mutable_group();
        for (const double term : {1.0, 0.0, 0.0, stretch, 0.0, 0.0}) group->add_transform(term);
      }
      *group->add_items() = items.layers(0).items(i);
    }
    return drawOnCpu(scene);
  };
  EXPECT_GT(inkIn(drawOnCpu(items)), 300);
  EXPECT_EQ(worstDifference(drawOnCpu(items), inGroupsOf(10, 1)), 0);
  EXPECT_EQ(worstDifference(inGroupsOf(150, 3), inGroupsOf(10, 3)), 0);

  items.mutable_layers(0)->mutable_items(101)->mutable_lines()->add_width(-1);
  EXPECT_THAT([&] { lower(items, {}); }, FailsWith(ErrorCode::BadInput, "layers[0].items[101].lines.width"));
  items.mutable_layers(0)->mutable_items(100)->mutable_quads()->add_centers(1);
  EXPECT_THAT([&] { lower(items, {}); },
              FailsWith(ErrorCode::BadInput, "layers[0].items[100].quads.centers"));
}

}  // namespace
}  // namespace karat::test
