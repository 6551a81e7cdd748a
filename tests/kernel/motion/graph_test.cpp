// Graphs, nodes and ramps, against the plain items and the curves that they stand for.
#include <gmock/gmock.h>

#include "kernel/scene/lower.h"
#include "tests/kernel/motion/moments.h"
#include "tests/support/errors.h"

namespace karat::test {
namespace {

constexpr const char* kThreeNodes =
    R"({"centers": [10, 60.5, 110, 60.5, 60, 10], "radius": [6], "color": ["red", "lime", "blue"]})";

std::string graphWith(const std::string& fields) {
  return fmt::format(R"({{"graph": {{"nodes": {{"quads": {}}}, {}}}}})", kThreeNodes, fields);
}

std::array<int, 4> rampColour(const std::string& fields, double value) {
  return pixelAt(itemsAt(fmt::format(
                     R"({{"quads": {{"centers": [9, 9], "radius": [5], "ramp": {{"values": [{}], {}}}}}}})",
                     value, fields)),
                 9, 9);
}

TEST(Graph, IsItsLinesUnderItsNodes) {
  EXPECT_EQ(
      digestAt(graphWith(R"("edges": [0, 1, 2, 0], "width": [2, 3])")),
      digestAt(fmt::format(R"({{"lines": {{"points": [10, 60.5, 110, 60.5, 60, 10, 10, 60.5], "width": [2, 3],
                                     "color": ["#ff000080", "#0000ff80"]}}}}, {{"quads": {}}})",
                           kThreeNodes)));
}

TEST(Graph, DrawsASplineAsTheStrokeOfItsCubicWithoutBeads) {
  for (const char* ink : {"#ffffff", "#ffffff60"}) {
    const Frame spline = itemsAt(graphWith(fmt::format(
        R"("edges": [0, 1], "style": "SPLINE", "curvature": [0.3], "width": [5], "color": ["{}"])", ink)));
    // Its controls are at the thirds, 30 px to the left of the way, which makes a parabola.
    const int whole = alphaAt(itemsAt(rectItem(0, 0, 9, 9, fmt::format(R"("color": "{}")", ink))), 4, 4);
    for (uint32_t x = 20; x < 100; ++x) {
      const double t = (x + 0.5 - 10) / 100;
      const double y = 60.5 - 90 * t * (1 - t);
      EXPECT_NEAR(alphaAt(spline, x, static_cast<uint32_t>(y)), whole, 0.1 * whole) << ink << " at " << x;
      EXPECT_EQ(alphaAt(spline, x, static_cast<uint32_t>(y) + 6), 0);
      EXPECT_EQ(alphaAt(spline, x, static_cast<uint32_t>(y) - 6), 0);
    }
  }
}

TEST(Graph, GivesSoftEdgesABandAndLoopsALoop) {
  EXPECT_EQ(alphaAt(itemsAt(graphWith(R"("edges": [0, 1], "width": [2])")), 60, 64), 0);
  EXPECT_GT(alphaAt(itemsAt(graphWith(R"("edges": [0, 1], "width": [2], "style": "SOFT")")), 60, 64), 10);
  EXPECT_GT(alphaAt(itemsAt(graphWith(R"("edges": [1, 1], "width": [2])")), 110, 40), 100);
}

TEST(Graph, MakesOneShapeForEachStraightEdgeAndNoneForWhatIsOutOfSight) {
  v1::Scene scene = sceneOf(120, 90, "", graphWith(R"("edges": [])"));
  v1::Graph& graph = *scene.mutable_layers(0)->mutable_items(0)->mutable_graph();
  for (int i = 0; i < 10'000; ++i) graph.add_edges(i % 3);
  const DrawList straight = lower(scene, {});
  EXPECT_EQ(straight.shapes.size(), 5003U);
  EXPECT_TRUE(straight.passes.back().plain);
  EXPECT_EQ(estimateCost(scene, {}).instances, 5003U);

  graph.set_style(v1::Graph::SPLINE);
  const DrawList curved = lower(scene, {});
  EXPECT_TRUE(curved.passes.back().plain);
  EXPECT_EQ(estimateCost(scene, {}).instances, curved.shapes.size());
  for (double& number : *graph.mutable_nodes()->mutable_quads()->mutable_centers()) number += 1000;
  EXPECT_EQ(lower(scene, {}).shapes.size(), 3U);
}

TEST(Graph, LandsOnItsMapAndKeepsItsSizesInPixels) {
  const auto sceneWith = [](const char* layer, const char* centres) {
    return sceneFromJson(fmt::format(
        R"({{"width": 120, "height": 90, "cameras": {{"map": {{"flat": {{"zoom": 20, "rotation": 90}}}}}},
        "layers": [{{{} "items": [{{"graph": {{"nodes": {{"quads": {{"centers": {}, "radius": [6], "color": ["red"]}}, "halo": {{}},
        "shadow": {{}}}}, "edges": [0, 1, 1, 1], "style": "SOFT", "curvature": [0.2], "dashes": {{}}, "flow": {{}}}}}}]}}]}})",
        layer, centres));
  };
  EXPECT_LE(worstDifference(drawAt(sceneWith(R"("camera": "map", "kind": "GRAPH",)", "[-1, 2, 1, -2]"), 0.3),
                            drawAt(sceneWith("", "[20, 25, 100, 65]"), 0.3)),
            1.5);
}

TEST(Nodes, DrawAllShadowsThenAllHalosThenAllMarkers) {
  const char* where = R"("centers": [40, 40, 58, 44], "radius": [10])";
  const char* inks = R"("color": ["red", "cyan"])";
  EXPECT_EQ(digestAt(fmt::format(R"({{"nodes": {{"quads": {{{}, {}}}, "shadow": {{}}, "halo": {{}}}}}})",
                                 where, inks)),
            digestAt(fmt::format(
                R"({{"contactShadow": {{{0}}}}}, {{"halo": {{{0}, {1}}}}}, {{"quads": {{{0}, {1}}}}})", where,
                inks)));
}

TEST(Ramp, HasThePublishedColours) {
  using testing::ElementsAre;
  const std::string unit = R"("min": 0, "max": 1)";
  EXPECT_THAT(rampColour(unit, 0), ElementsAre(0x44, 0x01, 0x54, 255));
  EXPECT_THAT(rampColour(unit, 129.0 / 255), ElementsAre(0x20, 0x92, 0x8c, 255));
  // Between two stops. Its published value is 32.53, 144.57, 140.39.
  EXPECT_THAT(rampColour(unit, 128.0 / 255),
              ElementsAre(testing::AnyOf(32, 33), testing::AnyOf(144, 145), testing::AnyOf(140, 141), 255));
  EXPECT_THAT(rampColour(unit, 7), ElementsAre(0xfd, 0xe7, 0x25, 255));
  EXPECT_THAT(rampColour(unit + R"(, "name": "MAGMA", "reverse": true)", 0),
              ElementsAre(0xfc, 0xfd, 0xbf, 255));
  EXPECT_THAT(rampColour(R"("min": 1, "max": 1e5, "log": true, "name": "GRAY", "opacity": 0.2)", 10),
              ElementsAre(51, 51, 51, 51));
  EXPECT_THAT(rampColour(unit + R"(, "colors": ["#000", "#c80000", "#fff"])", 0.25),
              ElementsAre(100, 0, 0, 255));
}

TEST(Ramp, SpansItsValuesAndGivesALargeBatchTheColoursOfASmallOne) {
  v1::Scene scene = sceneOf(
      120, 90, "",
      R"({"quads": {"centers": [9, 9, 30, 9, 50, 9], "radius": [5], "ramp": {"values": [-3, 1.7, 20]}}})");
  const Frame small = drawOnCpu(scene);
  EXPECT_THAT(pixelAt(small, 50, 9), testing::ElementsAre(0xfd, 0xe7, 0x25, 255));
  v1::Quads& quads = *scene.mutable_layers(0)->mutable_items(0)->mutable_quads();
  quads.mutable_centers()->Resize(20'000, -100);
  quads.mutable_ramp()->mutable_values()->Resize(10'000, 0);
  EXPECT_EQ(digest(drawOnCpu(scene).view()), digest(small.view()));
}

TEST(Graph, NamesTheFieldAtFault) {
  for (
      const auto& bad : std::initializer_list<std::pair<std::string, const char*>>{
          {graphWith(R"("edges": [0, 1, 2, 3])"), "graph.edges[3]: 3 is not a node"},
          {graphWith(R"("edges": [0, 1, 2])"), "graph.edges: has 3 numbers"},
          {graphWith(R"("edges": [0, 1], "width": [1, 2])"), "graph.width: has 2 values for 1"},
          {graphWith(R"("edges": [0, 1], "curvature": [1])"), "graph.curvature: needs"},
          {graphWith(R"("edges": [0, 1], "ramp": {"values": [0], "log": true})"),
           "graph.ramp.values[0]: 0 must be more"},
          {graphWith(R"("edges": [0, 1], "flow": {"d": "M0 0"})"), "graph.flow: follows"},
          {R"({"graph": {"nodes": {"quads": {"centers": [1, 1], "radius": [1], "aa": [-1], "color": ["red"]}}}})",
           "graph.nodes.quads.aa[0]: -1"},
          {R"({"quads": {"centers": [1, 1], "radius": [1], "color": ["red"], "ramp": {"values": [1]}}})",
           "quads.ramp: takes"}}) {
    EXPECT_THAT([&] { itemsAt(bad.first); },
                FailsWith(ErrorCode::BadInput, fmt::format("layers[0].items[0].{}", bad.second)));
  }
}

}  // namespace
}  // namespace karat::test
