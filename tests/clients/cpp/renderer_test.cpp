// The public Renderer, as a user's program sees it.
#include <karat/gtest.h>

#include <optional>

#include "tests/support/program.h"

namespace karat::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr Rgba kRed = 0xff0000ff;
constexpr Rgba kGreen = 0x00ff00ff;
constexpr Rgba kBlue = 0x0000ffff;

// Its parameter is "local" or "remote".
class PublicRenderer : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    renderer_ = GetParam() == "local" ? make_local_renderer(Lane::Cpu)
                                      : make_remote_renderer(server_.emplace().address());
  }

  std::optional<TestServer> server_;
  std::unique_ptr<Renderer> renderer_;
};

INSTANTIATE_TEST_SUITE_P(, PublicRenderer, testing::Values("local", "remote"),
                         [](const auto& way) { return way.param; });

TEST_P(PublicRenderer, DrawsLinesUnderQuadsAndEachInOrder) {
  Canvas& canvas = renderer_->begin(64, 32, 0x000000ff);
  canvas.push_quads({{32, 16, 10, kRed}, {32, 16, 6, kBlue, Shape::Square}, {32, 16, 3, kRed}});
  canvas.push_lines({{0, 16, 64, 16, 4, kGreen}});
  const Frame frame = renderer_->present();
  EXPECT_EQ(frame.pixel(2, 16), kGreen);
  EXPECT_EQ(frame.pixel(24, 16), kRed);
  EXPECT_EQ(frame.pixel(27, 16), kBlue);
  EXPECT_EQ(frame.pixel(32, 16), kRed);
  EXPECT_EQ(frame.pixel(2, 2), 0x000000ffU);
  EXPECT_EQ(frame.lane, Lane::Cpu);
  EXPECT_EQ(frame.scan.bbox.value_or(Scan::Box{}).width, 64U);
  EXPECT_NEAR(frame.scan.centroid.x, 32, 0.01);
}

TEST_P(PublicRenderer, GivesTheBytesOfTheSameSceneInJson) {
  Canvas& canvas = renderer_->begin(40, 30);
  canvas.push_lines({{2, 3, 30, 20, 3, 0x38bdf8a0, Cap::Butt, 0}, {5, 25, 35, 4, 1, kRed, Cap::Butt, 2}});
  canvas.push_quads({{20, 15, 9, kBlue, Shape::Ring, 4}, {8, 8, 5, kBlue, Shape::Ring, 1}});
  const Frame frame = renderer_->present({.scale = 2});
  const Frame expected = renderer_->render_json(R"({"width": 40, "height": 30, "layers": [{"items": [
    {"lines": {"points": [2, 3, 30, 20, 5, 25, 35, 4], "width": [3, 1], "cap": "BUTT", "aa": [0, 2],
               "color": ["#38bdf8a0", "red"]}},
    {"quads": {"shape": "RING", "centers": [20, 15, 8, 8], "radius": [9, 5], "inner": [4, 1], "color": ["blue"]}}]}]})",
                                                {.fit_width = 80, .fit_height = 80});
  EXPECT_EQ(frame.width, 80U);
  EXPECT_EQ(frame.digest, expected.digest);
  EXPECT_EQ(frame.rgba, expected.rgba);
}

TEST_P(PublicRenderer, LooksThroughItsCamera) {
  Canvas canvas{100, 100};
  canvas.push_quads({{1002, 2001, 2, kRed}});
  canvas.camera = FlatCamera{.target = {1000, 2000}, .zoom = 10, .pan = {0, 5}};
  const Scan inPixels = renderer_->render(canvas).scan;
  EXPECT_NEAR(inPixels.centroid.x, 70, 0.01);
  EXPECT_NEAR(inPixels.centroid.y, 65, 0.01);
  EXPECT_LT(inPixels.painted_px, 30U);
  canvas.sizes = Sizes::World;
  EXPECT_GT(renderer_->render(canvas).scan.painted_px, 1200U);

  // From 5 units above, a right angle of view spans 10 units.
  canvas.sizes = Sizes::Pixels;
  canvas.camera = OrbitCamera{.target = {1000, 0, 2000}, .distance = 5, .fov = 90};
  const Scan fromAbove = renderer_->render(canvas).scan;
  EXPECT_NEAR(fromAbove.centroid.x, 70, 0.01);
  EXPECT_NEAR(fromAbove.centroid.y, 60, 0.01);
}

TEST_P(PublicRenderer, SavesWhatItCanReadAgain) {
  const ScratchFolder folder;
  renderer_->begin(16, 16, kBlue).push_quads({{8, 8, 4, kRed}});
  const Frame frame = renderer_->present();
  frame.save(folder / "frame.png");
  EXPECT_EQ(renderer_->render_file(folder / "frame.png").digest, frame.digest);
}

TEST_P(PublicRenderer, RefusesBadInputAndGoesOn) {
  EXPECT_THAT([&] { renderer_->present(); }, ThrowsMessage<Error>(HasSubstr("begin()")));
  renderer_->begin(8, 8).push_quads({{1, 1, -1}});
  EXPECT_THAT([&] { renderer_->present(); }, ThrowsMessage<Error>(HasSubstr("quads.radius")));
  EXPECT_THAT([&] { renderer_->render_json(R"({"wdth": 1})"); }, ThrowsMessage<Error>(HasSubstr("wdth")));
  renderer_->begin(8, 8);
  const Frame blank = renderer_->present();
  EXPECT_EQ(blank.scan.lit_px, 0U);
  EXPECT_THROW(blank.pixel(8, 0), Error);
}

}  // namespace
}  // namespace karat::test
