// Where cameras put things, and labels.
#include "tests/kernel/camera/worlds.h"
#include "tests/support/random_world.h"

namespace karat::test {
namespace {

auto isNear(Point wanted, double pixels) {
  return testing::AllOf(testing::Field(&Point::x, testing::DoubleNear(wanted.x, pixels)),
                        testing::Field(&Point::y, testing::DoubleNear(wanted.y, pixels)));
}

std::string dotAt(double x, double y, double radius) {
  return fmt::format(R"({{"quads": {{"centers": [{}, {}], "radius": [{}], "color": ["red"]}}}})", x, y,
                     radius);
}

// The textbook's way: turn the world until the eye lies on +z, and divide.
Point projectedByHand(double x, double y, double z, double azimuth, double elevation) {
  const double around = azimuth * M_PI / 180;
  const double above = elevation * M_PI / 180;
  const double across = x * std::cos(around) - z * std::sin(around);
  const double level = x * std::sin(around) + z * std::cos(around);
  const double up = y * std::cos(above) - level * std::sin(above);
  const double depth = 10 - (y * std::sin(above) + level * std::cos(above));
  const double focal = 60 / std::tan(M_PI / 6);
  return {80 + focal * across / depth, 60 - focal * up / depth};
}

TEST(FlatCamera, IsTheCentrePlusThePanPlusThePointTimesTheZoom) {
  const std::string camera = R"("flat": {"pan": [5, -7], "zoom": 4})";
  EXPECT_EQ(digestOf(worldOf(camera, dotAt(3, 2.5, 2))), digestOf(sceneOf(160, 120, "", dotAt(97, 63, 8))));
  EXPECT_EQ(digestOf(worldOf(camera, dotAt(3, 2.5, 2), R"("sizes": "PIXELS")")),
            digestOf(sceneOf(160, 120, "", dotAt(97, 63, 2))));
  EXPECT_THAT(middleOfInk(drawOnCpu(worldOf(R"("flat": {"rotation": 90})", dotAt(30, 0, 4)))),
              isNear({80, 90}, 0.01));
}

TEST(FlatCamera, DoesNotJitterAtStreetLevel) {
  // Metres of a Mercator map, where floats lie 2 m apart, seen at 64 px a metre.
  for (const char* sizes : {R"("sizes": "WORLD")", R"("sizes": "PIXELS")"}) {
    for (int step = 0; step < 6; ++step) {
      const double pan = step * 0x1p-9;
      const auto streetAt = [&](double origin) {
        return drawOnCpu(worldOf(
            fmt::format(R"("flat": {{"zoom": 64, "target": [{}, {}]}})", origin + pan, origin),
            fmt::format(
                R"({0}, {{"path": {{"polygon": {{"points": [{1}, {1}, {2}, {1}, {1}, {3}]}}, "fill": {{"color": "teal"}},
                "stroke": {{"paint": {{"color": "navy"}}, "width": 0.125}}}}}})",
                dotAt(origin - 0.5, origin, 0.25), origin, origin + 0.75, origin + 0.5),
            sizes));
      };
      EXPECT_GT(inkIn(streetAt(0)), 500);
      EXPECT_LE(worstDifference(streetAt(20'000'000), streetAt(0)), 1) << sizes << pan;
    }
  }
}

TEST(Fit, BringsTheContentToThePadding) {
  const std::string camera = R"("flat": {}, "fit": {"padding": 10})";
  const std::string dots = dotAt(1000, 500, 5) + "," + dotAt(1260, 500, 5);
  EXPECT_EQ(digestOf(worldOf(camera, dots, R"("kind": "GRAPH")")),
            digestOf(sceneOf(160, 120, "", dotAt(15, 60, 5) + "," + dotAt(145, 60, 5))));

  const Frame pane = drawOnCpu(worldOf(R"("orbit": {}, "fit": {"padding": 10})", paneAt(7, "red", 300)));
  EXPECT_NEAR(inkIn(pane), 100 * 100, 1);
  EXPECT_THAT(middleOfInk(pane), isNear({80, 60}, 0.01));
}

TEST(OrbitCamera, ProjectsKnownPoints) {
  const auto seen = [](double x, double y, double z, double azimuth, double elevation) {
    return middleOfInk(drawOnCpu(
        worldOf(orbitCamera(azimuth, elevation),
                fmt::format(R"({{"points3d": {{"centers": [{}, {}, {}], "radius": [4], "color": ["red"]}}}})",
                            x, y, z),
                R"("sizes": "PIXELS")")));
  };
  const double unit = 6 * std::sqrt(3);
  EXPECT_THAT(seen(1, 2, 0, 0, 0), isNear({80 + unit, 60 - 2 * unit}, 0.02));
  EXPECT_THAT(seen(0, 0, -1, 90, 0), isNear({80 + unit, 60}, 0.02));
  EXPECT_THAT(seen(1, 0, 3, 0, 90), isNear({80 + unit, 60 + 3 * unit}, 0.02));
  Dice dice(1);
  for (int i = 0; i < 30; ++i) {
    const std::array at{dice.between(-2, 2), dice.between(-2, 2), dice.between(-2, 2),
                        dice.between(-360, 360), dice.between(-90, 90)};
    EXPECT_THAT(std::apply(seen, at), isNear(std::apply(projectedByHand, at), 0.02)) << i;
  }
}

TEST(OrbitCamera, PutsEveryKindOfLayerOnTheSameGround) {
  const std::string ramp =
      R"("linear": {"x1": 9, "stops": [{"color": "red"}, {"offset": 1, "color": "blue"}]})";
  for (const std::string& item : {dotAt(2, -1, 0.3), rectItem(1.8, -1.2, 0.4, 0.4, R"("color": "red")"),
                                  rectItem(1.8, -1.2, 0.4, 0.4, ramp)}) {
    for (const char* kind : {"MAP_2D", "MAP_3D", "GRAPH"}) {
      const Frame frame = drawOnCpu(
          worldOf(orbitCamera(25, 40), item, fmt::format(R"("kind": "{}", "sizes": "WORLD")", kind)));
      EXPECT_THAT(middleOfInk(frame), isNear(projectedByHand(2, 0, -1, 25, 40), 0.1)) << kind << item;
    }
  }
  EXPECT_THAT(middleOfInk(drawOnCpu(worldOf(orbitCamera(25, 40), dotAt(9, 8, 3), R"("kind": "OVERLAY")"))),
              isNear({9, 8}, 0.01));
}

TEST(Cameras, LetNoInkLeaveALayersClip) {
  int inked = 0;
  for (uint64_t seed = 0; seed < 60; ++seed) {
    v1::Scene scene = randomWorld(seed);
    scene.clear_background();
    const uint32_t right = scene.width() * 2 / 3;
    const uint32_t top = scene.height() / 4;
    for (v1::Layer& layer : *scene.mutable_layers()) {
      layer.mutable_clip()->set_x(0);
      layer.mutable_clip()->set_y(top);
      layer.mutable_clip()->set_width(right);
      layer.mutable_clip()->set_height(1000);
    }
    const Frame frame = drawOnCpu(scene);
    inked += inkIn(frame) > 0 ? 1 : 0;
    EXPECT_EQ(worstError(frame,
                         [&](double x, double y) {
                           return x > right || y < top ? std::optional(Colour{}) : std::nullopt;
                         }),
              0)
        << seed;
  }
  EXPECT_GT(inked, 45);
}

std::string labelsAt(const std::string& anchors, const std::string& fields) {
  return fmt::format(
      R"({{"labels": {{"anchors3d": [{}], "style": {{"size": 11, "align": "CENTER", "fill": {{"color": "#000"}}}}, {}}}}})",
      anchors, fields);
}

TEST(Labels, KeepTheirShapeAndFollowTheirAnchorAsTheCameraTurns) {
  std::optional<Point> firstOffset;
  std::optional<double> firstInk;
  double lastX = -1;
  for (int step = 0; step < 60; ++step) {
    const double azimuth = 0.2 * step;
    const Frame frame =
        drawOnCpu(worldOf(orbitCamera(azimuth, 30), labelsAt("0, 1, -2", R"("text": ["Millbank"])")));
    const Point middle = middleOfInk(frame);
    const Point offset = middle - projectedByHand(0, 1, -2, azimuth, 30);
    if (!firstOffset) firstOffset = offset;
    if (!firstInk) firstInk = inkIn(frame);
    // Each of the two lies within an eighth of a pixel of its anchor.
    EXPECT_THAT(offset, isNear(*firstOffset, 0.27)) << azimuth;
    EXPECT_NEAR(inkIn(frame), *firstInk, 0.01 * *firstInk) << azimuth;
    EXPECT_GE(middle.x, std::exchange(lastX, middle.x) - 0.02) << azimuth;
  }
}

TEST(Labels, StayUprightAndKeepTheirSize) {
  const std::string label = labelsAt("0, 0, 0", R"("text": ["North"])");
  const std::string plain = digestOf(worldOf(R"("flat": {})", label));
  EXPECT_EQ(digestOf(worldOf(R"("flat": {"rotation": 130, "zoom": 9})", label)), plain);
  EXPECT_EQ(digestOf(worldOf(orbitCamera(200, 15, 400), label)), plain);
}

TEST(Labels, HideByPriorityOnlyWhereTheyCollide) {
  const auto drawn = [](const std::string& anchors, const std::string& fields) {
    return digestOf(worldOf(R"("flat": {})", labelsAt(anchors, fields)));
  };
  const std::string anchors = "0, 0, 0,  8, 0, 3,  0, 0, 40";
  const std::string texts = R"("text": ["Village", "City", "Farm"])";
  EXPECT_EQ(drawn(anchors, texts + R"(, "priority": [1, 2, 0])"),
            drawn("8, 0, 3,  0, 0, 40", R"("text": ["City", "Farm"])"));
  EXPECT_EQ(drawn(anchors, texts + R"(, "priority": [1])"),
            drawn("0, 0, 0,  0, 0, 40", R"("text": ["Village", "Farm"])"));
  EXPECT_NE(drawn(anchors, texts + R"(, "priority": [1])"), drawn(anchors, texts));
}

TEST(Cameras, NameTheFieldAtFault) {
  const std::string level = orbitCamera(0, 0);
  const std::vector<std::pair<v1::Scene, const char*>> faults{
      {worldOf("", ""), R"(cameras["eye"]: needs one of flat and orbit)"},
      {worldOf(R"("orbit": {})", ""), "orbit.distance: is required"},
      {worldOf(R"("orbit": {"distance": 1, "fov": 180})", ""), "orbit.fov: 180"},
      {worldOf(R"("flat": {"zoom": 0})", ""), "flat.zoom: must be more than 0"},
      {worldOf(R"("flat": {"pan": [1]})", ""), "flat.pan: has 1 numbers"},
      {worldOf(level, R"({"mesh": {"positions": [0, 0, 0], "indices": [0, 0, 4], "color": ["red"]}})"),
       "layers[0].items[0].mesh.indices[2]: there is no vertex 4"},
      {worldOf(level, R"({"prisms": {"points": [0, 0, 1, 1], "top": [1], "color": ["red"]}})"),
       "prisms.points: has 2 corners"},
      {worldOf(level, labelsAt("0, 0, 99", R"("text": ["behind the eye"], "color": ["rouge"])")),
       "labels.color[0]"},
      {sceneOf(9, 9, "", paneAt(0, "red")), "mesh: needs a layer that lies under a camera"},
      {sceneFromJson(R"({"width": 9, "height": 9, "layers": [{"camera": "lost"}]})"),
       R"(layers[0].camera: the scene has no camera named "lost")"}};
  for (const auto& fault : faults)
    EXPECT_THAT([&] { drawOnCpu(fault.first); }, FailsWith(ErrorCode::BadInput, fault.second));
}

}  // namespace
}  // namespace karat::test
