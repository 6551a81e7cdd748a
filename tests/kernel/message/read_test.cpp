// What the readers accept and refuse in scenes, and what their errors say.
#include "kernel/message/read.h"

#include <google/protobuf/util/message_differencer.h>

#include <cmath>

#include "karat/v1/scene.pb.h"
#include "kernel/base/file.h"
#include "kernel/base/parallel.h"
#include "kernel/message/owned.h"
#include "kernel/message/write.h"
#include "tests/support/errors.h"
#include "tests/support/files.h"

namespace karat {
namespace {

using test::FailsWith;

v1::Scene sceneOf(const std::string& json) {
  v1::Scene scene;
  readJson(json, scene);
  return scene;
}

std::string withItem(const std::string& item) { return R"({"layers": [{"items": [{}, {}, )" + item + "]}]}"; }

void expectRefused(const std::string& json, const std::string& message) {
  EXPECT_THAT([&] { sceneOf(json); }, FailsWith(ErrorCode::BadInput, message)) << json;
}

TEST(ReadJson, AcceptsEverySpellingThatProtoJsonAllows) {
  const v1::Scene plain = sceneOf(
      R"({"width": 100, "height": 20, "layers": [{"items": [{"glowStroke": {"points": [1.5, 1e20], "ground": "DARK"}}]}]})");
  EXPECT_EQ(plain.layers(0).items(0).glow_stroke().points(1), 1e20);
  for (const char* ground : {"\"dark\"", "\"Dark\"", "1", "\"1\""}) {
    const v1::Scene odd = sceneOf(
        std::string("\xef\xbb\xbf{\"width\": 1e2,\r\n\"height\": \"20\", \"background\": null,\r\n") +
        R"("l\u0061yers": [{"items": [{"lines": null, "glow_stroke": {"points": ["1.5", 100000000000000000000], "ground": )" +
        ground + "}}]}]}\r\n");
    EXPECT_TRUE(google::protobuf::util::MessageDifferencer::Equals(plain, odd)) << odd.DebugString();
  }
}

TEST(ReadJson, NamesTheFieldThatIsWrong) {
  const std::pair<const char*, const char*> items[] = {
      {R"({"lines": {"widht": [1]}})", "lines.widht: unknown field; did you mean \"width\"?"},
      {R"({"lines": {"colour": ["red"]}})", "lines.colour: unknown field; did you mean \"color\"?"},
      {R"({"hologram": {}})", "hologram: unknown field; expected one of clip, lines, quads, glowStroke"},
      {R"({"lines": {"width": [1, null, 3]}})", "lines.width[1]: expected a finite number, not null"},
      {R"({"lines": {"color": [null]}})", "lines.color[0]: expected a string, not null"},
      {R"({"lines": {"width": [1], "width": [2]}})", "lines.width: given twice"},
      {R"({"glowStroke": {}, "glow_stroke": {}})", "glowStroke: given twice"},
      {R"({"lines": {}, "quads": {}})", "quads: cannot be given together with \"lines\""},
      {R"({"lines": {"width": 2}})", "lines.width: expected an array, not 2"},
      {R"({"lines": {"points": [[1, 2]]}})", "lines.points[0]: expected a finite number, not an array"},
      {R"({"lines": []})", "lines: expected an object, not an array"},
      {R"({"lines": {"rgba": [4294967296]}})", "lines.rgba[0]: expected an integer from 0 to 4294967295"},
      {R"({"lines": {"rgba": [-1]}})", "lines.rgba[0]: expected an integer from 0"},
      {R"({"lines": {"rgba": [1.5]}})", "lines.rgba[0]: expected an integer from 0"},
      {R"({"lines": {"cap": "RUOND"}})", R"(lines.cap: unknown value "RUOND"; did you mean "ROUND"?)"},
      {R"({"lines": {"cap": 7}})", "lines.cap: unknown value \"7\"; expected one of ROUND, BUTT"},
      {R"({"lines": {"width": [NaN]}})", "lines.width[0]: expected a finite number, not NaN"},
      {R"({"lines": {"width": ["NaN"]}})", "lines.width[0]: expected a finite number"},
      {R"({"lines": {"width": ["-Infinity"]}})", "lines.width[0]: expected a finite number"},
      {R"({"lines": {"width": [1e999]}})", "lines.width[0]: expected a finite number"},
      {R"({"lines": {"\u001b[2J": 1}})", R"(lines."\u001b[2J": unknown field)"},
  };
  for (const auto& [item, message] : items)
    expectRefused(withItem(item), std::string("layers[0].items[2].") + message);
  expectRefused(withItem("null"), "layers[0].items[2]: expected an object, not null");
  expectRefused(R"({"palette": {"ink": "red", "ink": "blue"}})", "palette[\"ink\"]: given twice");
  expectRefused(R"({"palette": {"ink": null}})", "palette[\"ink\"]: expected a string, not null");
}

TEST(ReadJson, GivesLineAndColumnOfASyntaxError) {
  expectRefused("{\n  \"width\": 1\n  \"height\": 2\n}", "line 3, column 3: expected ',' or '}'");
  expectRefused("{\"width\": 1,\r\n}", "line 2, column 1: expected a name in double quotes");
  expectRefused("{\"layers\": [{},]}", "line 1, column 16: expected a value");
  expectRefused("{\"layers\": [{} {}]}", "line 1, column 16: expected ',' or ']'");
  expectRefused("{\"background\": \"\xc3\xa9\", width: 1}", "line 1, column 21: expected a name");
  expectRefused("{\"width\" 1}", "line 1, column 2: expected ':'");
  expectRefused("{\n\"background\": \"red,\n\"width\": 1}", "line 2, column 15: this string is not closed");
  expectRefused("{\n\"background\": \"r\xe9\"}", "line 2, column 17: the text is not valid UTF-8");
  expectRefused("{} {}", "line 1, column 4: expected the end of the text");
  expectRefused("{\"width\": 01}", "(line 1, column 11)");
  expectRefused("[]", "line 1, column 1: expected a JSON object");
  expectRefused("\xff\xfe{", "UTF-16");
}

TEST(ReadJson, RefusesEveryTruncation) {
  const std::string whole = withItem(R"({"lines": {"points": [1, 2.5], "color": ["red"], "cap": "BUTT"}})");
  for (size_t size = 0; size < whole.size(); ++size) expectRefused(whole.substr(0, size), "line 1, column");
}

TEST(ReadBinary, RefusesWhatProtobufWouldKeepInSilence) {
  const v1::Scene good = sceneOf(withItem(R"({"lines": {"width": [1, 2]}})"));
  const auto expectBinaryRefused = [&](const auto& spoil, const std::string& message) {
    v1::Scene scene = good;
    spoil(*scene.mutable_layers(0)->mutable_items(2)->mutable_lines());
    EXPECT_THAT([&] { readBinary(scene.SerializeAsString(), scene); },
                FailsWith(ErrorCode::BadInput, "layers[0].items[2].lines" + message));
  };
  const auto unknown = [](v1::Lines& lines) {
    return v1::Lines::GetReflection()->MutableUnknownFields(&lines);
  };
  expectBinaryRefused([&](v1::Lines& lines) { unknown(lines)->AddVarint(99, 1); },
                      ": unknown field number 99");
  expectBinaryRefused([&](v1::Lines& lines) { unknown(lines)->AddFixed32(3, 1); },
                      ".cap: the field has the wrong wire type");
  expectBinaryRefused([](v1::Lines& lines) { lines.set_cap(static_cast<v1::Lines::Cap>(9)); },
                      ".cap: unknown value");
  expectBinaryRefused([](v1::Lines& lines) { lines.set_width(1, NAN); },
                      ".width[1]: expected a finite number");

  v1::Scene scene;
  const std::string bytes = good.SerializeAsString();
  EXPECT_THAT([&] { readBinary(bytes.substr(0, bytes.size() - 1), scene); },
              FailsWith(ErrorCode::BadInput, "truncated"));
}

TEST(ReadBinary, CountsAcrossColumnsThatComeInParts) {
  v1::Lines first;
  v1::Lines second;
  for (const double width : {1, 2, 3}) first.add_width(width);
  second.add_width(4);
  second.add_width(INFINITY);
  EXPECT_THAT([&] { readBinary(first.SerializeAsString() + second.SerializeAsString(), first); },
              FailsWith(ErrorCode::BadInput, "width[4]: expected a finite number, not inf"));
  v1::Scene scene;
  (*scene.mutable_animated_palette())["ink"].set_delay(NAN);
  EXPECT_THAT([&] { readBinary(scene.SerializeAsString(), scene); },
              FailsWith(ErrorCode::BadInput, R"(animatedPalette["ink"].value.delay: expected a finite)"));
}

// Both its list of items and its first item's column are long enough to be read in pieces.
v1::Scene longScene() {
  v1::Scene scene;
  v1::Layer& layer = *scene.add_layers();
  for (int i = 0; i < 3000; ++i) {
    v1::Quads& quads = *layer.add_items()->mutable_quads();
    for (int number = 0; number < (i == 0 ? 12'000 : 2); ++number) quads.add_centers(i + number / 7.0);
    quads.add_color(fmt::format("],{{[ {}", i));
  }
  return scene;
}

TEST(ReadJson, ReadsLongArraysInOrderOnAnyNumberOfThreads) {
  const v1::Scene scene = longScene();
  const std::string json = toJson(scene, ZeroValues::Omit);
  for (const int threads : {1, 3}) {
    const Owned<v1::Scene> read;
    Workers(threads).run([&] { readJson(json, *read); });
    EXPECT_TRUE(read->SerializeAsString() == scene.SerializeAsString()) << threads;
  }
}

TEST(ReadJson, NamesTheFirstErrorInALongArray) {
  const std::string json = toJson(longScene(), ZeroValues::Omit);
  const auto expectChangeRefused = [&](const std::string& from, const char* to, const char* message) {
    std::string changed = json;
    changed.replace(changed.rfind("color"), 5, "later");
    changed.replace(changed.find(from), from.size(), to);
    EXPECT_THAT([&] { sceneOf(changed); }, FailsWith(ErrorCode::BadInput, message));
  };
  expectChangeRefused(" 1500,", " null,",
                      "items[0].quads.centers[10500]: expected a finite number, not null");
  expectChangeRefused(" 1500,", " 1500", "expected ',' or ']'");
  expectChangeRefused(R"("],{[ 2500")", "7", "layers[0].items[2500].quads.color[0]: expected a string");
}

TEST(LoadScene, FollowsTheExtensionInAnyCaseAndNamesTheFile) {
  const test::ScratchFolder folder;
  writeFile(folder / "a.JSON", R"({"width": 3})");
  writeFile(folder / "a.Pb", loadScene(folder / "a.JSON").SerializeAsString());
  writeFile(folder / "bad.json", R"({"width": true})");
  EXPECT_EQ(loadScene(folder / "a.Pb").width(), 3U);
  EXPECT_THAT([&] { loadScene(folder / "bad.json"); },
              FailsWith(ErrorCode::BadInput, "bad.json: width: expected"));
  EXPECT_THAT([&] { loadScene(folder / "a.txt"); }, FailsWith(ErrorCode::BadInput, ".json or .pb"));
}

}  // namespace
}  // namespace karat
