// The Path item: its ways of giving an outline, and its errors.
#include "tests/support/errors.h"
#include "tests/support/scenes.h"

namespace karat::test {
namespace {

Frame drawPath(const std::string& fields) {
  return drawOnCpu(sceneOf(64, 64, "white", fmt::format(R"({{"path": {{{}}}}})", fields)));
}

TEST(PathItem, EachKindOfOutlineDrawsWhatItsPathDataDoes) {
  const std::string paints =
      R"(, "fill": {"color": "teal"}, "stroke": {"paint": {"color": "#f008"}, "width": 3, "dashes": [9, 2]})";
  for (const auto& [outline, data] : std::initializer_list<std::pair<std::string, std::string>>{
           {R"("polyline": {"points": [5, 5, 50, 9, 30, 55]})", "M5 5 50 9 30 55"},
           {R"("polygon": {"points": [5, 5, 50, 9, 30, 55]})", "M5 5 50 9 30 55z"},
           {R"("cubics": {"points": [5, 5, 50, 9, 60, 30, 9, 55]})", "M5 5C50 9 60 30 9 55"},
           {R"("ellipse": {"cx": 32, "cy": 30, "rx": 25, "ry": 15})",
            "M57 30A25 15 0 0 1 7 30A25 15 0 0 1 57 30z"},
           {R"("rect": {"x": 5, "y": 5, "width": 50, "height": 40, "radius": [0, 10, 0, 20]})",
            "M5 5H45A10 10 0 0 1 55 15V45H25A20 20 0 0 1 5 25z"},
           {R"("packed": {"verbs": ["MOVE", "QUAD", "CLOSE", "LINE", "CUBIC"],
                          "points": [5, 5, 60, 5, 40, 30, 9, 40, 9, 60, 30, 60, 50, 50]})",
            "M5 5Q60 5 40 30zL9 40C9 60 30 60 50 50"}}) {
    const Frame given = drawPath(outline + paints);
    const Frame spelled = drawPath(fmt::format(R"("d": "{}"{})", data, paints));
    const std::span<const uint8_t> bytes(given.pixels.data(), given.pixels.size());
    EXPECT_TRUE(std::ranges::equal(bytes, std::span(spelled.pixels.data(), spelled.pixels.size()))) << data;
    EXPECT_LT(std::ranges::min(bytes), 10) << data;
  }
}

TEST(PathItem, ATranslucentStrokeBlendsOnceWhereItCrossesItself) {
  const Frame frame =
      drawPath(R"("d": "M5 32H50V10H32V60", "stroke": {"paint": {"color": "#00000080"}, "width": 8})");
  EXPECT_EQ(pixelAt(frame, 10, 32)[0], 127);
  EXPECT_EQ(pixelAt(frame, 32, 32)[0], 127);
  EXPECT_EQ(pixelAt(frame, 48, 30)[0], 127);
}

TEST(PathItem, ErrorsNameTheField) {
  const std::string fill = R"(, "fill": {"color": "red"})";
  const std::string stroke = R"("d": "M0 0H9", "stroke": {"paint": {"color": "red"}, )";
  for (const auto& [fields, message] : std::initializer_list<std::pair<std::string, std::string>>{
           {R"("d": "M0 0L5 x")" + fill, "layers[0].items[0].path.d: at offset 7"},
           {R"("d": "M0 0H9")", "path: needs a fill"},
           {R"("hardEdges": true)" + fill, "path: needs one of d"},
           {R"("polygon": {"points": [1, 2, 3]})" + fill, "path.polygon.points: has 3 numbers"},
           {R"("cubics": {"points": [1, 2, 3, 4]})" + fill, "path.cubics.points: has 2 points"},
           {R"("packed": {"verbs": ["LINE"], "points": [1, 2]})" + fill, "path.packed.verbs[0]"},
           {R"("packed": {"verbs": ["MOVE", "QUAD"], "points": [1, 2]})" + fill, "the verbs take 3"},
           {R"("rect": {"radius": [1, 2]})" + fill, "path.rect.radius: has 2 values"},
           {R"("ellipse": {"rx": -1})" + fill, "path.ellipse.rx"},
           {R"("d": "", "fill": {"color": "rde"})", "path.fill.color"},
           {R"("d": "", "stroke": {})", "path.stroke.paint: is required"},
           {stroke + R"("width": -1})", "path.stroke.width"},
           {stroke + R"("miterLimit": 0.5})", "path.stroke.miterLimit"},
           {stroke + R"("dashes": [1, -1]})", "path.stroke.dashes[1]"}}) {
    EXPECT_THAT([text = fields] { drawPath(text); }, FailsWith(ErrorCode::BadInput, message));
  }
  EXPECT_THAT([&] { drawPath(stroke + R"("dashes": [1e-9]})"); },
              FailsWith(ErrorCode::OverLimit, "layers[0].items[0].path.stroke.dashes"));
}

}  // namespace
}  // namespace karat::test
