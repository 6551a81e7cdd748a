// What hides what, and the near plane.
#include "oracle/scan/scan.h"
#include "tests/kernel/camera/worlds.h"

namespace karat::test {
namespace {

using testing::ElementsAre;

Frame drawLevel(const std::string& items, const std::string& layer = R"("sizes": "PIXELS")") {
  return drawOnCpu(worldOf(orbitCamera(0, 0), items, layer));
}

TEST(NearPlane, MakesNoSpokesOfWhatPassesBehindTheEye) {
  // Twelve short rods lie round the eye, which is at z = 10. Each starts before it, and ends behind it.
  std::string rods;
  std::string unclipped;
  for (int i = 0; i < 12; ++i) {
    const Point aside{2 * std::cos(0.1 + i * M_PI / 12), 2 * std::sin(0.1 + i * M_PI / 12)};
    const Point seen = aside * (60 * std::sqrt(3));
    rods += fmt::format("{2}{0}, {1}, 9, {0}, {1}, 11", aside.x, aside.y, i > 0 ? ", " : "");
    unclipped += fmt::format("{}{}, {}, {}, {}", i > 0 ? ", " : "", 80 + seen.x, 60 - seen.y, 80 - seen.x,
                             60 + seen.y);
  }
  const auto lines = [](const char* kind, const std::string& points) {
    return fmt::format(R"({{"{}": {{"points": [{}], "width": [0.5], "color": ["#fff"]}}}})", kind, points);
  };
  v1::View view;
  view.set_scale(3);
  const auto spokesIn = [&](const v1::Scene& scene) {
    return scan(drawOnCpu(scene, view).view(), {}, 0).spoke_score();
  };

  v1::Scene scene = worldOf(orbitCamera(0, 0), paneAt(0, "teal"), R"("sizes": "PIXELS")");
  const v1::Scene clipped =
      worldOf(orbitCamera(0, 0), paneAt(0, "teal") + "," + lines("lines3d", rods), R"("sizes": "PIXELS")");
  EXPECT_EQ(digestOf(clipped), digestOf(scene));
  EXPECT_LT(spokesIn(clipped), 0.05);

  // The same rods, divided by their depths whatever the sign.
  *scene.add_layers() = sceneOf(1, 1, "", lines("lines", unclipped)).layers(0);
  EXPECT_GT(spokesIn(scene), 0.5);
}

TEST(NearPlane, LiesTwoHundredthsFromTheEye) {
  EXPECT_EQ(inkIn(drawLevel(paneAt(9.979, "red"))), 160 * 120);
  EXPECT_EQ(inkIn(drawLevel(paneAt(9.981, "red"))), 0);
}

TEST(NearPlane, LeavesAFloorThatRunsUnderTheEyeBelowTheHorizon) {
  const std::string mesh =
      R"({"mesh": {"positions": [-1e6, -1, -1e6, 1e6, -1, -1e6, 0, -1, 1e6], "color": ["red"]}})";
  const std::string ground = rectItem(-1e6, -1e6, 2e6, 2e6, R"("color": "red")");
  for (const std::string& floor : {mesh, ground}) {
    const Frame frame = drawLevel(floor, R"("ground": -1)");
    EXPECT_NEAR(inkIn(frame), 160 * 60, 1);
    EXPECT_NEAR(middleOfInk(frame).y, 90, 0.01);
  }
}

TEST(Depth, HidesWhateverTheOrder) {
  const std::string leaning =
      R"({"mesh": {"positions": [-4, -3, -3, -4, 3, -3, 4, 0, 3], "shading": "UNLIT", "color": ["blue"]}})";
  const Frame frame = drawLevel(leaning + "," + paneAt(0, "red"));
  EXPECT_THAT(pixelAt(frame, 72, 60), ElementsAre(255, 0, 0, 255));
  EXPECT_THAT(pixelAt(frame, 88, 60), ElementsAre(0, 0, 255, 255));
  EXPECT_EQ(worstDifference(frame, drawLevel(paneAt(0, "red") + "," + leaning)), 0);
}

TEST(Depth, TellsApartWhatIsCloseTogetherAndFarAway) {
  const Frame frame = drawLevel(paneAt(-100'000, "red", 1e4) + "," + paneAt(-100'001, "blue", 1e4));
  EXPECT_THAT(pixelAt(frame, 81, 58), ElementsAre(255, 0, 0, 255));
}

TEST(Depth, HidesPointsLinesAndGlowsButNotAGraphLayer) {
  for (const char* item :
       {R"({"points3d": {"centers": [0, 0, -3], "radius": [5], "color": ["#0f0"]}})",
        R"({"lines3d": {"points": [-9, 0, -3, 9, 0, -3], "width": [5], "color": ["#0f0"]}})",
        R"({"glowStroke3d": {"points": [-9, 0, -3, 9, 0, -3], "color": "#0f0", "ground": "DARK"}})"}) {
    EXPECT_THAT(pixelAt(drawLevel(paneAt(0, "red") + "," + item), 80, 60), ElementsAre(255, 0, 0, 255))
        << item;
    EXPECT_GT(pixelAt(drawLevel(item + ("," + paneAt(-5, "red"))), 80, 60)[1], 200) << item;
    EXPECT_GT(pixelAt(drawLevel(paneAt(0, "red") + "," + item, R"("kind": "GRAPH")"), 80, 60)[1], 200)
        << item;
  }
}

TEST(Depth, CompositesTranslucentThingsFromTheBack) {
  std::array items{
      paneAt(-2, "#ff000080"), paneAt(2, "#0000ff80"),
      std::string(R"({"points3d": {"centers": [0, 0, 0], "radius": [9], "color": ["#00ff0080"]}})")};
  const auto square = [](const char* colour) {
    return rectItem(0, 0, 9, 9, fmt::format(R"("color": "{}")", colour));
  };
  const auto wanted =
      pixelAt(drawItems(square("#ff000080") + "," + square("#00ff0080") + "," + square("#0000ff80")), 1, 1);
  std::ranges::sort(items);
  do {
    EXPECT_EQ(pixelAt(drawLevel(items[0] + "," + items[1] + "," + items[2]), 83, 59), wanted);
  } while (std::ranges::next_permutation(items).found);
}

TEST(Mesh, ShowsNoSeamBetweenItsTriangles) {
  Dice dice(2);
  for (int i = 0; i < 10; ++i) {
    const Frame frame = drawOnCpu(
        worldOf(orbitCamera(i * dice.between(-3, 3), i * dice.between(-3, 3)), paneAt(0, "#ff000080", 50)));
    EXPECT_EQ(worstError(frame, [](double, double) { return Colour{255, 0, 0, 128}; }), 0) << i;
  }
}

TEST(Prisms, AreLitByTheSunAndFadeIntoFog) {
  const std::string block =
      R"({"prisms": {"points": [-2, -2, 2, -2, 2, 2, -2, 2], "top": [2], "bottom": [-2], "color": ["#fff"]}})";
  const auto faceFrom = [&](double azimuth, const char* fields) {
    return pixelAt(
        drawOnCpu(worldOf(
            orbitCamera(azimuth, 0) +
                R"(, "light": {"azimuth": 0, "elevation": 60, "sun": "#c8c8c8", "ambient": "#282828"})" +
                fields,
            block)),
        80, 60);
  };
  // Three quarters of the sky's 40, and the sun's 200 times the cosine of 60 degrees.
  EXPECT_THAT(faceFrom(0, ""), ElementsAre(130, 130, 130, 255));
  EXPECT_THAT(faceFrom(180, ""), ElementsAre(30, 30, 30, 255));
  EXPECT_THAT(faceFrom(0, R"(, "fog": {"color": "#00f", "start": 6, "end": 16})"),
              ElementsAre(104, 104, 155, 255));
}

TEST(Prisms, CoverAConcaveFootprint) {
  const Frame frame =
      drawOnCpu(worldOf(R"("flat": {})", R"({"prisms": {"corners": [8], "top": [1], "color": ["#ff000080"],
      "points": [0, 0, 30, 0, 30, 30, 20, 30, 20, 10, 10, 10, 10, 30, 0, 30]}})"));
  EXPECT_NEAR(inkIn(frame), 700 * 128 / 255.0, 0.1);
}

}  // namespace
}  // namespace karat::test
