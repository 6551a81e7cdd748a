// Names, axes, globs, tolerances, and what a remote case transfers.
#include <fmt/format.h>

#include "kernel/base/file.h"
#include "oracle/matrix/starter.h"
#include "tests/oracle/matrix/project.h"
#include "tests/support/errors.h"

namespace karat::test {
namespace {

using testing::ElementsAre;
using testing::Key;

class Matrix : public Project {
 protected:
  Matrix() { write("a.json", discScene()); }
};

TEST_F(Matrix, AxesMultiplyScenesAndNameThem) {
  writePicture("shot.png", discScene());
  writeMatrix(R"({"axes": {"theme": [{}, {"name": "red", "palette": {"ink": "red"}}], "scale": [1, 2]},
    "cases": [{"scene": "a.json"}, {"image": "shot.png"},
              {"name": "b", "scene": "a.json", "axes": {"theme": [{}], "size": ["32x32"], "scale": [1], "time": [0, 1.5]}}]})");
  const v1::RunResult result = check();
  EXPECT_THAT(statusesOf(result), ElementsAre(Key("a"), Key("a@2x"), Key("a@red"), Key("a@red@2x"),
                                              Key("b@32x32"), Key("b@32x32@1.5s"), Key("shot")));
  EXPECT_EQ(result.cases(1).width(), 128U);
  EXPECT_EQ(result.cases(4).height(), 24U);
  EXPECT_NE(result.cases(0).digest(), result.cases(2).digest());
  EXPECT_EQ(result.cases(0).digest(), result.cases(6).digest());
  EXPECT_EQ(result.cases(3).base_name() + " " + result.cases(3).coordinates().theme(), "a red");
}

TEST_F(Matrix, EachNameInAThemeMustBeInSomeScenesPalette) {
  write("b.json", R"({"width": 8, "height": 8, "palette": {"paper": "white"}, "background": "paper"})");
  const auto writeThemed = [&](const char* key, const char* ownAxes) {
    writeMatrix(
        fmt::format(R"({{"axes": {{"theme": [{{"name": "t", "palette": {{"ink": "red", "{}": "tan"}}}}]}},
      "cases": [{{"scene": "a.json"}}, {{"scene": "b.json", "axes": {{{}}}}}]}})",
                    key, ownAxes));
  };
  writeThemed("paper", "");
  EXPECT_EQ(check().cases_size(), 2);
  writeThemed("papre", "");
  EXPECT_THAT([&] { check(); },
              FailsWith(ErrorCode::BadInput, R"(matrix.json: theme "t": palette["papre"])"));
  EXPECT_THAT([&] { check(); }, FailsWith(ErrorCode::BadInput, "they have ink, paper"));
  // The scene that has the name no longer gets this theme.
  writeThemed("paper", R"("theme": [{"name": "t"}])");
  EXPECT_THAT([&] { check(); }, FailsWith(ErrorCode::BadInput, R"(palette["paper"]: neither a.json)"));
  writeThemed("paper", "");
  write("b.json", "{");
  EXPECT_EQ(statusesOf(check()), (Statuses{{"a@t", "MISSING_GOLDEN"}, {"b@t", "ERROR"}}));
}

TEST_F(Matrix, LanesShareOneGolden) {
  writeMatrix(R"({"axes": {"lane": ["cpu", "gpu", "auto"]}, "cases": [{"scene": "a.json"}]})");
  makeGreen();
  renderer.gpuIsWrong = true;
  const v1::RunResult result = check();
  EXPECT_EQ(statusesOf(result), (Statuses{{"a", "PASSED PASSED DIFFERENT"}}));
  EXPECT_EQ(result.cases(0).lane_outcome(), v1::CaseResult::GPU_RENDER_CPU_FALLBACK);
  EXPECT_EQ(result.cases(1).lane_outcome(), v1::CaseResult::CPU_RENDER);
  EXPECT_EQ(result.cases(2).lane_outcome(), v1::CaseResult::GPU_RENDER);
  options.lane = v1::Axes::CPU;
  options.laneOverridesMatrix = true;
  EXPECT_EQ(statusesOf(check()), (Statuses{{"a", "PASSED"}}));
}

TEST_F(Matrix, GlobsNameFilesBelowTheirFixedFolder) {
  for (const char* path : {"s/x.json", "s/sub/y.v2.JSON", "s/sub/skip.json", "s/.hidden/z.json"})
    write(path, discScene());
  std::filesystem::create_directory_symlink("..", "s/sub/loop");
  writeMatrix(
      R"({"cases": [{"name": "all", "glob": "s/**/*.json", "exclude": ["**/skip.*"]}, {"glob": "*.json"}]})");
  EXPECT_THAT(statusesOf(check()), ElementsAre(Key("a"), Key("all/sub/y.v2"), Key("all/x")));
  options.filters = {"all/*2", "x"};
  EXPECT_THAT(statusesOf(check()), ElementsAre(Key("all/sub/y.v2"), Key("all/x")));
}

TEST_F(Matrix, ACasesTolerancesReplaceTheMatrixs) {
  writeMatrix(
      R"({"compare": {"maxPercent": 10}, "cases": [{"scene": "a.json"}, {"name": "strict", "scene": "a.json", "compare": {}}]})");
  makeGreen();
  write("a.json", discScene(21));
  EXPECT_EQ(statusesOf(check()), (Statuses{{"a", "PASSED"}, {"strict", "DIFFERENT"}}));
}

TEST_F(Matrix, MistakesNameTheirField) {
  const std::pair<const char*, const char*> mistakes[] = {
      {R"("axes": {"size": ["64"]})", "cases[0].axes.size[0]: expected a size"},
      {R"("axes": {"scale": [2, 2]})", "cases[0].axes.scale[1]: repeats"},
      {R"("axes": {"theme": [{"palette": {"ink": "reed"}}]})", "cases[0].axes.theme[0]: palette[\"ink\"]"},
      {R"("compare": {"maxPercent": 200})", "cases[0].compare.maxPercent"},
      {R"("golden": false)", "cases[0].expect: a case without a golden needs"},
      {R"("expect": [{}])", "cases[0].expect[0]: it states no condition"},
      {R"("expect": [{"coverage": {}}])", "cases[0].expect[0].coverage: give min"},
      {R"("expect": [{"coverage": {"max": 50}}])", "cases[0].expect[0].coverage: it runs from 0 to 1"},
      {R"("name": "../a")", "cases[0]: \"../a\" cannot name a case"},
      {R"("name": "/tmp/a")", "cases[0]: \"/tmp/a\" cannot name a case"},
      {R"("name": "_variants/mac/a")", "cases[0]: \"_variants/mac/a\" cannot name a case"},
  };
  for (const auto& [field, message] : mistakes) {
    writeMatrix(fmt::format(R"({{"cases": [{{"scene": "a.json", {}}}]}})", field));
    EXPECT_THAT([&] { check(); }, FailsWith(ErrorCode::BadInput, std::string("matrix.json: ") + message));
  }
}

// The disc spans x 12 to 28 and y 16 to 32, and its soft edge reaches one pixel further.
TEST_F(Matrix, EachExpectationHoldsAndCanFailAtEveryScaleHereAndRemotely) {
  const std::pair<const char*, const char*> holdsAndFails[] = {
      {R"("coverage": {"min": 0.06, "max": 0.09})", R"("coverage": {"min": 0.09})"},
      {R"("litPx": {"min": 200})", R"("litPx": {"max": 200})"},
      {R"("paintedPx": {"max": 1000})", R"("paintedPx": {"min": 1000})"},
      {R"("spokeScore": {"max": 0.05})", R"("spokeScore": {"min": 0.6})"},
      {R"("highFreqRatio": {"max": 0.5})", R"("highFreqRatio": {"min": 0.5})"},
      {R"("bboxInside": {"x": 11, "y": 15, "width": 18, "height": 18})",
       R"("bboxInside": {"x": 13, "width": 50, "height": 48})"},
      {R"("bboxNear": {"x": 12, "y": 16, "width": 16, "height": 16, "within": 1})",
       R"("bboxNear": {"x": 12, "y": 16, "width": 16, "height": 19, "within": 1})"},
      {R"("centroidNear": {"x": 20, "y": 24, "within": 0.1})",
       R"("centroidNear": {"x": 21, "y": 25, "within": 1.2})"},
      {R"("noInkOutside": {"width": 29, "height": 48})", R"("noInkOutside": {"width": 27, "height": 48})"},
      {R"("region": {"x": 32, "width": 32, "height": 48}, "blank": true)",
       R"("region": {"x": 24, "width": 32, "height": 48}, "blank": true)"},
      {R"("region": {"width": 32, "height": 48}, "bboxInside": {"width": 64, "height": 48})",
       R"("region": {"x": 32, "width": 32, "height": 48}, "bboxInside": {"width": 64, "height": 48})"},
  };
  for (const auto& [holds, fails] : holdsAndFails) {
    writeMatrix(fmt::format(R"({{"axes": {{"scale": [1, 2]}}, "cases": [
      {{"name": "holds", "scene": "a.json", "golden": false, "expect": [{{{}}}]}},
      {{"name": "fails", "scene": "a.json", "golden": false, "expect": [{{{}}}]}}]}})",
                            holds, fails));
    for (const bool remote : {false, true}) {
      renderer.remote = remote;
      EXPECT_EQ(statusesOf(check()), (Statuses{{"holds", "PASSED"},
                                               {"holds@2x", "PASSED"},
                                               {"fails", "FAILED_EXPECTATION"},
                                               {"fails@2x", "FAILED_EXPECTATION"}}))
          << holds;
    }
  }
}

TEST_F(Matrix, APassingRemoteCaseTransfersNoPicture) {
  const auto matrixWith = [&](const char* least) {
    writeMatrix(
        fmt::format(R"({{"cases": [{{"scene": "a.json"}}, {{"name": "scanned", "scene": "a.json", "expect": [
      {{"coverage": {{"min": 0.01}}}}, {{"region": {{"width": 32, "height": 48}}, "coverage": {{"min": {}}}}}]}}]}})",
                    least));
  };
  renderer.remote = true;
  matrixWith("0.1");
  makeGreen();
  renderer.picturesSent = 0;
  EXPECT_TRUE(check().pass());
  EXPECT_EQ(renderer.picturesSent, 0);

  matrixWith("0.9");
  const v1::RunResult result = check();
  EXPECT_EQ(statusesOf(result), (Statuses{{"a", "PASSED"}, {"scanned", "FAILED_EXPECTATION"}}));
  EXPECT_EQ(renderer.picturesSent, 1);
  EXPECT_TRUE(std::filesystem::exists("out/" + result.cases(1).actual_picture()));
}

TEST_F(Matrix, BlameNamesWhatDrawsInARegionAndNotWhatOnlyBoundsIt) {
  const auto scene = [](const char* colour) {
    return fmt::format(R"({{"width": 200, "height": 200, "background": "white", "layers": [
      {{"name": "marks", "z": 1, "items": [{{"quads": {{"centers": [30, 170], "radius": [5], "color": ["red"]}}}},
                                          {{"quads": {{"centers": [170, 30], "radius": [5], "color": ["{}"]}}}}]}},
      {{"items": [{{"lines": {{"points": [0, 0, 200, 200], "color": ["black"]}}}},
                  {{"lines": {{"points": [0, 30, 200, 30], "color": ["black"]}}}}]}}]}})",
                       colour);
  };
  write("cases/b.json", scene("red"));
  makeGreen();
  write("cases/b.json", scene("blue"));
  const v1::RunResult result = check();
  ASSERT_EQ(result.cases(0).blame_size(), 1);
  std::vector<std::string> blamed;
  for (const auto& item : result.cases(0).blame(0).items()) {
    blamed.push_back(fmt::format("{} {} {} {}", item.layer(), item.item(), item.layer_name(), item.kind()));
  }
  EXPECT_THAT(blamed, ElementsAre("0 1 marks quads", "1 1  lines"));
}

TEST_F(Matrix, BlameLooksInsideGroupsAndFollowsTheirTransformsClipsAndShadows) {
  const auto scene = [](const char* colour) {
    return fmt::format(R"({{"width": 200, "height": 100, "background": "white", "layers": [{{"items": [
      {{"group": {{"transform": [1, 0, 0, 1, 100, 0], "opacity": 0.8, "items": [
        {{"group": {{"shadow": {{"dx": 60, "sigma": [2], "color": "black"}}, "items": [
          {{"quads": {{"centers": [-10, 50], "radius": [9], "color": ["red"]}}}}]}}}},
        {{"quads": {{"centers": [10, 10], "radius": [5], "color": ["red"]}}}},
        {{"group": {{"clipPath": {{"rect": {{"width": 20, "height": 100}}}}, "items": [
          {{"path": {{"rect": {{"width": 100, "height": 100}}, "fill": {{"color": "tan"}}}}}}]}}}},
        {{"group": {{"items": [{{"path": {{"ellipse": {{"cx": 50, "cy": 50, "rx": 5}}, "fill": {{"color": "{}"}}}}}}]}}}}
      ]}}}}]}}]}})",
                       colour);
  };
  write("cases/b.json", scene("red"));
  makeGreen();
  write("cases/b.json", scene("blue"));
  const v1::RunResult result = check();
  ASSERT_EQ(result.cases(0).blame_size(), 1);
  std::vector<std::string> blamed;
  for (const auto& item : result.cases(0).blame(0).items())
    blamed.push_back(fmt::format("{} {} {}", item.item(), fmt::join(item.within_groups(), "."), item.kind()));
  EXPECT_THAT(blamed, ElementsAre("0 3.0 path", "0 0 group"));
}

TEST_F(Matrix, ProveReportsMissedFaultsAndFailsACaseThatCannotFail) {
  writePicture("shot.png", discScene());
  writeMatrix(R"({"cases": [{"name": "exact", "scene": "a.json"}, {"image": "shot.png"},
    {"name": "loose", "scene": "a.json", "compare": {"maxPixels": 120}},
    {"name": "framed", "scene": "a.json", "golden": false, "expect": [{"noInkOutside": {"width": 32, "height": 48}}]},
    {"name": "useless", "scene": "a.json", "compare": {"maxPercent": 100}},
    {"name": "vacuous", "scene": "a.json", "golden": false, "expect": [{"coverage": {"max": 1}}]}]})");
  makeGreen();
  options.prove = true;
  for (const bool remote : {false, true}) {
    renderer.remote = remote;
    const v1::RunResult result = check();
    EXPECT_FALSE(result.pass());
    Statuses missed = statusesOf(result);
    for (const v1::CaseResult& one : result.cases()) {
      EXPECT_EQ(one.faults_size(), one.name() == "shot" ? 5 : 6);
      for (const v1::InjectedFault& fault : one.faults()) {
        EXPECT_NE(fault.outcome(), v1::InjectedFault::HARMLESS);
        if (fault.outcome() == v1::InjectedFault::MISSED)
          missed[one.name()] += " " + v1::InjectedFault::Kind_Name(fault.kind());
      }
    }
    EXPECT_EQ(missed,
              (Statuses{{"exact", "PASSED"},
                        {"shot", "PASSED"},
                        {"loose", "PASSED PIXEL_SHIFT INK_OUTSIDE"},
                        {"framed", "PASSED PIXEL_SHIFT COLOUR_SHIFT"},
                        {"useless",
                         "CANNOT_FAIL BLANK_FRAME DROPPED_ITEM PIXEL_SHIFT COLOUR_SHIFT SPOKES INK_OUTSIDE"},
                        {"vacuous", "CANNOT_FAIL PIXEL_SHIFT COLOUR_SHIFT SPOKES INK_OUTSIDE"}}));
  }
}

TEST_F(Matrix, TheStarterWorksAndReplacesNothing) {
  EXPECT_EQ(writeStarter("", CiSystem::GitHub).size(), 3U);
  options.input = "matrix.json";
  options.prove = true;
  makeGreen();
  write("matrix.json", "mine");
  EXPECT_THAT([] { writeStarter("", CiSystem::GitLab); }, FailsWith(ErrorCode::BadInput, "exists already"));
  EXPECT_EQ(readFile("matrix.json"), "mine");
  EXPECT_FALSE(std::filesystem::exists(".gitlab"));
}

}  // namespace
}  // namespace karat::test
