#include "oracle/pick/pick.h"

#include "kernel/asset/scene_assets.h"
#include "tests/kernel/camera/worlds.h"
#include "tests/support/random_world.h"

namespace karat::test {
namespace {

v1::PickReply pickAll(const v1::Scene& scene, const std::vector<uint32_t>& pixels, double scale = 1) {
  v1::PickRequest request;
  *request.mutable_scene() = scene;
  request.mutable_view()->set_scale(scale);
  request.mutable_pixels()->Add(pixels.begin(), pixels.end());
  SceneAssets assets(request.scene());
  return pick(request, assets);
}

// As in "layers[0].items[1].quads 3". Empty on the background.
std::string pickedAt(const v1::Scene& scene, uint32_t x, uint32_t y, double scale = 1) {
  const v1::PickReply::Hit hit = pickAll(scene, {x, y}, scale).hits(0);
  if (!hit.found()) return "";
  EXPECT_THAT(hit.path(), testing::StartsWith(fmt::format("layers[{}].items[{}]", hit.layer(), hit.item())));
  return fmt::format("{} {}", hit.path(), hit.instance());
}

TEST(Pick, FindsTheTopmostInstanceByItsShape) {
  const v1::Scene scene = sceneFromJson(R"({"width": 100, "height": 60, "background": "#000", "layers": [
      {"z": 1, "name": "marks", "items": [{"quads": {"shape": "RING", "centers": [20, 20, 30, 20], "radius": [12], "inner": [5], "color": ["#ffffff10"]}}]},
      {"items": [{"lines": {"points": [0, 0, 1, 1, 0, 20, 99, 20], "width": [4], "color": ["red"]}},
                 {"glowStroke": {"points": [0, 50, 40, 50, 90, 50], "color": "cyan", "ground": "DARK"}}]}]})");
  EXPECT_EQ(pickedAt(scene, 11, 20), "layers[0].items[0].quads 0");
  EXPECT_EQ(pickedAt(scene, 25, 13), "layers[0].items[0].quads 1");
  EXPECT_EQ(pickedAt(scene, 16, 20), "layers[1].items[0].lines 1");
  EXPECT_EQ(pickedAt(scene, 9, 9), "");
  EXPECT_EQ(pickedAt(scene, 60, 50), "layers[1].items[1].glowStroke 1");
  EXPECT_EQ(pickedAt(scene, 60, 56), "");
  EXPECT_EQ(pickedAt(scene, 33, 60, 3), "layers[0].items[0].quads 0");
  EXPECT_EQ(pickAll(scene, {11, 20}).hits(0).layer_name(), "marks");
}

TEST(Pick, RespectsClipsAndMasksAndLooksThroughShadows) {
  const std::string red = R"("color": "red")";
  const v1::Scene scene = sceneOf(
      100, 60, "",
      rectItem(0, 0, 100, 60, red) + "," +
          groupItem(
              R"("clipPath": {"ellipse": {"cx": 20, "cy": 20, "rx": 15}}, "blend": "MULTIPLY", "opacity": 0.1)",
              rectItem(0, 0, 40, 40, red)) +
          "," +
          groupItem(fmt::format(R"("mask": {{"kind": "LUMINANCE", "items": [{}]}})",
                                rectItem(50, 0, 10, 20, R"("color": "#fff")")),
                    rectItem(50, 0, 30, 20, red)) +
          "," + groupItem(R"("shadow": {"dx": 20, "color": "#000"})", rectItem(50, 40, 10, 10, red)));
  EXPECT_EQ(pickedAt(scene, 20, 20), "layers[0].items[1].group.items[0].path 0");
  EXPECT_EQ(pickedAt(scene, 55, 10), "layers[0].items[2].group.items[0].path 0");
  EXPECT_EQ(pickedAt(scene, 55, 45), "layers[0].items[3].group.items[0].path 0");
  for (const auto& [x, y] : {std::pair{7, 7}, {70, 10}, {75, 45}})
    EXPECT_EQ(pickedAt(scene, x, y), "layers[0].items[0].path 0");
}

TEST(Pick, CountsInstancesOfStretchedBatchesLabelsAndGraphs) {
  EXPECT_EQ(
      pickedAt(
          sceneOf(
              100, 60, "",
              groupItem(R"("transform": [3, 0, 0, 1, 0, 0])",
                        R"({"quads": {"centers": [5, 9, -99, 9, 25, 9], "radius": [4], "color": ["red"]}})")),
          84, 9),
      "layers[0].items[0].group.items[0].quads 2");
  const v1::Scene labels =
      worldOf(R"("flat": {})", R"({"labels": {"anchors": [-900, 0, -40, 0, 30, 0], "text": ["\u2588"],
      "style": {"size": 30, "align": "CENTER", "anchor": "MIDDLE"}, "color": ["red"]}})");
  EXPECT_EQ(pickedAt(labels, 110, 60), "layers[0].items[0].labels 2");
  const v1::Scene graph = sceneOf(
      100, 60, "#000", R"({"graph": {"edges": [0, 2, 0, 1], "style": "SPLINE", "curvature": [0], "width": [3],
      "nodes": {"quads": {"centers": [10, 10, 90, 10, 10, 50], "radius": [5], "color": ["red"]}, "halo": {}}}})");
  EXPECT_EQ(pickedAt(graph, 50, 10), "layers[0].items[0].graph.edges 1");
  EXPECT_THAT(pickedAt(graph, 10, 50), testing::MatchesRegex(R"(.*graph\.nodes.* 2)"));
  EXPECT_EQ(pickedAt(graph, 18, 52), "");
}

TEST(Pick, TakesTheNearestSolid) {
  const v1::Scene scene = worldOf(
      orbitCamera(0, 0),
      R"({"prisms": {"points": [5, 0, 6, 0, 6, 1, 5, 1,  -1, 2, 1, 2, 1, 3, -1, 3,  -3, 0, 3, 0, 3, 1, -3, 1],
      "top": [1], "bottom": [-1], "color": ["red"], "footColor": "blue"}}, {"points3d": {"centers": [0, 0, -4, 2, 0, 4], "radius": [0.3], "color": ["red"]}})");
  EXPECT_EQ(pickedAt(scene, 80, 60), "layers[0].items[0].prisms 1");
  EXPECT_EQ(pickedAt(scene, 55, 60), "layers[0].items[0].prisms 2");
  EXPECT_EQ(pickedAt(scene, 112, 60), "layers[0].items[1].points3d 1");
}

// With an opaque colour for each marker, the picture itself says which is on top.
TEST(Pick, AgreesWithThePictureAtEveryPixel) {
  Dice dice(4);
  v1::Scene scene = sceneOf(48, 40, "", R"({"quads": {"shape": "DIAMOND", "aa": [0]}})");
  v1::Quads& quads = *scene.mutable_layers(0)->mutable_items(0)->mutable_quads();
  for (uint32_t i = 0; i < 60; ++i) {
    quads.add_centers(dice.between(0, 48));
    quads.add_centers(dice.between(0, 40));
    quads.add_radius(dice.between(2, 9));
    quads.add_rgba(i << 24 | 0xff);
  }
  std::vector<uint32_t> pixels;
  for (uint32_t i = 0; i < 48 * 40; ++i) pixels.insert(pixels.end(), {i % 48, i / 48});
  const Frame frame = drawOnCpu(scene);
  const v1::PickReply reply = pickAll(scene, pixels);
  for (const v1::PickReply::Hit& hit : reply.hits()) {
    const auto shown = pixelAt(frame, hit.x(), hit.y());
    ASSERT_EQ(hit.found(), shown[3] != 0);
    ASSERT_EQ(hit.instance(), static_cast<uint32_t>(shown[0])) << hit.x() << "," << hit.y();
  }
}

TEST(Pick, NamesARealItemInAnyWorld) {
  int found = 0;
  for (uint64_t seed = 0; seed < 60; ++seed) {
    const v1::Scene scene = randomWorld(seed);
    SCOPED_TRACE(seed);
    found += pickedAt(scene, scene.width() / 2, scene.height() / 2).empty() ? 0 : 1;
  }
  EXPECT_GT(found, 15);
}

TEST(Pick, RefusesPixelsThatAreNotThere) {
  const v1::Scene scene = sceneOf(100, 60, "", "");
  EXPECT_EQ(pickedAt(scene, 99, 59), "");
  EXPECT_THAT(
      [&] {
        pickAll(scene, {100, 0});
      },
      FailsWith(ErrorCode::BadInput, "pixels: 100,0 lies outside the frame of 100x60"));
  EXPECT_THAT([&] { pickAll(scene, {1}); }, FailsWith(ErrorCode::BadInput, "pixels: has 1 numbers"));
}

}  // namespace
}  // namespace karat::test
