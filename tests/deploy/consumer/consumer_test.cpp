#include <karat/gtest.h>

TEST(Consumer, DrawsAGraph) {
  const auto renderer = karat::make_renderer();
  karat::Canvas& canvas = renderer->begin(128, 96, 0x0c0e16ff);
  canvas.push_quads({{20, 70, 8, 0xf59e0bff}, {100, 30, 12, 0xf59e0bff}});
  canvas.push_lines({{20, 70, 100, 30, 2, 0x38bdf8ff}});
  EXPECT_THAT(renderer->present(), karat::MatchesGolden("graph"));
}

// Text needs the fonts, and TIFF the image module. Both lie with the library, far from this program.
TEST(Consumer, DrawsTheDemo) {
  const karat::Frame frame = karat::make_renderer()->render_file("scenes/demo.json");
  EXPECT_THAT(frame, karat::MatchesGolden("demo"));
  frame.save("demo.tif");
}
