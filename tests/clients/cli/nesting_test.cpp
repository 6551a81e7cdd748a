// Groups, masks and patterns at the deepest nesting allowed, in each form that a scene travels in.
#include <fmt/core.h>

#include "karat/v1/service.pb.h"
#include "tests/clients/cli/program_test.h"

namespace karat::test {
namespace {

constexpr int kDeepest = 24;

// Its stops lie as far below an item as any message does.
constexpr const char* kInnermost = R"({"path": {"polyline": {"points": [0, 4, 8, 4]}, "stroke": {"width": 8,
  "paint": {"linear": {"x1": 8, "stops": [{"offset": 0, "color": "red"}, {"offset": 1, "color": "red"}]}}}}})";

// Each wraps an item in one more level.
constexpr const char* kMovingGroup = R"({{"group": {{"transform": [1, 0, 0, 1, 1, 0], "items": [{}]}}}})";
constexpr const char* kIsolatedGroup =
    R"({{"group": {{"isolate": true, "transform": [1, 0, 0, 1, 1, 0], "items": [{}]}}}})";
constexpr const char* kMaskedGroup =
    R"({{"group": {{"transform": [1, 0, 0, 1, 1, 0], "mask": {{"items": [{}]}},
  "items": [{{"path": {{"rect": {{"width": 64, "height": 8}}, "fill": {{"color": "red"}}}}}}]}}}})";
constexpr const char* kPatternFill = R"({{"path": {{"rect": {{"width": 64, "height": 8}}, "fill": {{
  "transform": [1, 0, 0, 1, 1, 0], "pattern": {{"tile": {{"width": 64, "height": 8}}, "items": [{}]}}}}}}}})";

class Nesting : public EitherWayTest {
 protected:
  void writeNested(const char* wrapper, int depth) {
    std::string item = kInnermost;
    for (int level = 0; level < depth; ++level) item = fmt::format(fmt::runtime(wrapper), item);
    write("deep.json", fmt::format(R"({{"width": 64, "height": 8, "layers": [{{"items": [{}]}}]}})", item));
  }

  // Every level moves the square a pixel, so its place shows that none was lost.
  void expectDrawnAtDepth(const std::string& file, int depth = kDeepest) {
    const auto reply = jsonOf<v1::RenderReply>({"render", file, "-o", "out.png"});
    EXPECT_EQ(reply.scan().bbox().x(), depth) << file;
    EXPECT_EQ(reply.scan().lit_px(), 64) << file;
  }
};

TEST_P(Nesting, TheDeepestIsDrawnFromJsonAndFromBinary) {
  for (const char* wrapper : {kMovingGroup, kIsolatedGroup, kMaskedGroup}) {
    SCOPED_TRACE(wrapper);
    writeNested(wrapper, kDeepest);
    expectDrawnAtDepth("deep.json");
    ASSERT_EQ(karat({"convert", "deep.json", "-o", "deep.pb"}).err, "");
    expectDrawnAtDepth("deep.pb");
    ASSERT_EQ(karat({"convert", "deep.pb", "-o", "back.json"}).err, "");
    expectDrawnAtDepth("back.json");
  }
}

TEST_P(Nesting, OneLevelMoreIsRefusedByTheLimit) {
  for (const char* wrapper : {kMovingGroup, kIsolatedGroup, kMaskedGroup}) {
    SCOPED_TRACE(wrapper);
    writeNested(wrapper, kDeepest + 1);
    expectRefusal({"render", "deep.json", "-o", "out.png"}, "24");
    v1::Scene scene;
    readMessageFile(folder_ / "deep.json", scene);
    write("deep.pb", scene.SerializeAsString());
    expectRefusal({"render", "deep.pb", "-o", "out.png"}, "24");
  }
}

// A pattern takes four messages a level, so it meets Protobuf's limit a little sooner than a group does.
TEST_P(Nesting, PatternsNestAsDeepAsMessagesCan) {
  writeNested(kPatternFill, 22);
  expectDrawnAtDepth("deep.json", 22);
  writeNested(kPatternFill, kDeepest);
  expectRefusal({"render", "deep.json", "-o", "out.png"}, "limit of 100 messages");
}

INSTANTIATE_TEST_SUITE_P(Cli, Nesting, testing::Values("local", "remote"));

}  // namespace
}  // namespace karat::test
