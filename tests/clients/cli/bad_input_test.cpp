// Bad scenes and bad usage, through the real program.
#include "tests/clients/cli/program_test.h"
#include "tests/support/bad_scenes.h"

namespace karat {
namespace {

class BadSceneFile : public test::ProgramTest, public testing::WithParamInterface<test::BadScene> {
 protected:
  void expectRefusedEverywhere(const std::string& name, const std::string& content) {
    write(name, content);
    const std::string& field = GetParam().mention;
    expectRefusal({"render", name, "-o", "out.png"}, field.empty() ? name : field);
    // Each reading of the scene of 20 million instances takes seconds under the sanitizers.
    if (content.size() > 1 << 20) return;
    expectRefusal({"bench", name}, name + ": ");
    expectRefusal({"convert", name, "-o", "out.pb"}, field);
    useServer();
    expectRefusal({"render", name, "-o", "out.png"}, field);
    expectRefusal({"convert", name, "-o", "out.pb"}, name + ": ");
  }
};

TEST_P(BadSceneFile, IsRefusedAsJson) { expectRefusedEverywhere("bad.json", GetParam().json()); }

TEST_P(BadSceneFile, IsRefusedAsBinary) { expectRefusedEverywhere("bad.pb", GetParam().binary()); }

INSTANTIATE_TEST_SUITE_P(Each, BadSceneFile, testing::ValuesIn(test::badScenes()));

using BadInput = test::ProgramTest;

TEST_F(BadInput, WhatProtobufLetsThroughInJsonIsRefused) {
  write("null.json",
        R"({"width": 8, "height": 8, "layers": [{"items": [{"lines": {"points": [1, null, 3, 4]}}]}]})");
  expectRefusal({"render", "null.json", "-o", "out.png"}, "layers[0].items[0].lines.points[1]");
  write("twice.json", R"({"width": 8, "height": 8, "layers": [], "layers": []})");
  expectRefusal({"render", "twice.json", "-o", "out.png"}, "layers");
}

TEST_F(BadInput, ASyntaxErrorGivesLineAndColumn) {
  write("comma.json", "{\n  \"width\": 8\n  \"height\": 8\n}");
  expectRefusal({"render", "comma.json", "-o", "out.png"}, "line 3, column 3");
}

TEST_F(BadInput, AFailureLeavesAnEarlierPictureAlone) {
  write("out.png", "earlier");
  expectRefusal({"render", "scene.json", "-o", "out.png", "--scale", "1000"}, "16384");
  EXPECT_EQ(readFile(folder_ / "out.png"), "earlier");
}

TEST_F(BadInput, FilesThatCannotBeUsedAreNamed) {
  expectRefusal({"render", "missing.json", "-o", "out.png"}, "missing.json");
  expectRefusal({"render", "scene.json", "-o", "missing/out.png"}, "missing/out.png");
  expectRefusal({"render", "scene.json", "-o", "out.xyz"}, "out.xyz");
  expectRefusal({"render", "scene.json", "-o", "scene.json"}, "scene.json");
  expectRefusal({"convert", "scene.json", "-o", "out.png"}, "out.png");
  expectRefusal({"scan", "scene.json"}, "scene.json");
}

TEST_F(BadInput, BadUsageNamesTheOption) {
  expectRefusal({}, "karat --help");
  expectRefusal({"paint", "scene.json"}, "\"paint\" is not a command");
  expectRefusal({"--paint"}, "not expected: --paint");
  expectRefusal({"render", "scene.json", "-o", "out.png", "--width", "8"}, "not expected: --width 8");
  expectRefusal({"info", "--server", "http://127.0.0.1:0"}, "not a URL");
  expectRefusal({"render", "scene.json"}, "--output");
  for (const auto& [option, value] :
       std::initializer_list<std::pair<const char*, const char*>>{{"--size", "64"},
                                                                  {"--size", "0x0"},
                                                                  {"--size", "8x-8"},
                                                                  {"--scale", "0"},
                                                                  {"--scale", "nan"},
                                                                  {"--scale", "2x"},
                                                                  {"--lane", "tpu"},
                                                                  {"--threads", "-1"},
                                                                  {"--threads", "100000"},
                                                                  {"--sizes", "8x8"}}) {
    expectRefusal({"render", "scene.json", "-o", "out.png", option, value}, option);
  }
}

TEST_F(BadInput, ACheckTellsASceneOrAPictureFromABadMatrix) {
  write("shot.png", "");
  write("matrix.json", R"({"casse": []})");
  for (const auto& [input, problem] : {std::pair("scene.json", "scene.json: is not a matrix"),
                                       std::pair("shot.png", "shot.png: is not a matrix"),
                                       std::pair("matrix.json", "matrix.json: casse: unknown field")}) {
    const test::ProgramResult result = karat({"check", input, "--goldens", "goldens"});
    EXPECT_EQ(result.exitCode, 2) << input;
    EXPECT_THAT(result.err, testing::HasSubstr(problem));
  }
}

TEST_F(BadInput, ABadVariableIsNamed) {
  for (const std::string variable : {"KARAT_LANE", "KARAT_SIMD"}) {
    environment_ = {variable + "=fastest"};
    expectRefusal({"render", "scene.json", "-o", "out.png"}, variable);
  }
}

TEST_F(BadInput, UsersTextCannotSteerTheTerminal) {
  write("colour.json", R"({"width": 8, "height": 8, "background": "\u001b[2J\n\u009b\u202eé"})");
  expectRefusal({"render", "colour.json", "-o", "out.png"}, R"(\x1b[2J\x0a\u009b\u202eé)");
  expectRefusal({"render", "\xff.json", "-o", "out.png"}, R"(\xff.json)");
  EXPECT_THAT(karat({"render", "scene.json", "-o", "\a.png"}).out, testing::StartsWith(R"(\x07.png)"));
}

}  // namespace
}  // namespace karat
