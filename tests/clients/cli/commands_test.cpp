// render, scan, convert, bench and info, through the real program.
#include "karat/v1/service.pb.h"
#include "kernel/base/error.h"
#include "kernel/draw/digest.h"
#include "kernel/image/image.h"
#include "tests/clients/cli/program_test.h"

namespace karat {
namespace {

using testing::HasSubstr;

class Commands : public test::EitherWayTest {
 protected:
  v1::RenderReply render(const std::string& scene, std::vector<std::string> more = {}) {
    more.insert(more.begin(), {"render", scene, "-o", "out.png"});
    return jsonOf<v1::RenderReply>(more);
  }

  std::string digestOf(const std::string& picture) {
    return digest(decodeRgba8(ImageSource::file(folder_ / picture)).view());
  }
};

TEST_P(Commands, RenderWritesDeepPictures) {
  write("bright.json", R"({"width": 2, "height": 1, "hdr": true, "layers": [{"items": [{"intensity": 4,
      "path": {"rect": {"width": 1, "height": 1}, "fill": {"color": "red"}}}]}]})");
  const auto drawn = [&](const char* name) {
    return jsonOf<v1::RenderReply>({"render", "bright.json", "-o", name, "--depth", "16"});
  };
  const auto inFile = [&](const char* name) {
    return digest(decodeAtFullDepth(ImageSource::file(folder_ / name)).view());
  };
  EXPECT_EQ(drawn("raw.rgba16f").digest(), drawn("light.EXR").digest());
  EXPECT_EQ(readFile(folder_ / "raw.rgba16f"), std::string("\0\x44\0\0\0\0\0\x3c\0\0\0\0\0\0\0\0", 16));
  EXPECT_EQ(drawn("light.EXR").scan().lit_px(), 1);
  for (const char* name : {"words.png", "words.tif"}) {
    const v1::RenderReply reply = drawn(name);
    EXPECT_EQ(reply.format(), v1::RGBA16);
    EXPECT_EQ(reply.digest(), inFile(name));
  }
  expectRefusal({"render", "bright.json", "-o", "a.jpg", "--depth", "16"}, "--depth: a .jpg file has 8 bits");
}

TEST_P(Commands, RenderKeepsItsInputAndTellsTerminalTextByItsEscapes) {
  write("pane.ans", "hi");
  expectRefusal({"render", "pane.ans", "-o", "./pane.ans"}, "is the input too");
  write("tags", "<b>\x1b[31mx");
  EXPECT_EQ(render("tags").width(), 4 * 8);
  write("header", "\x1b[31mx\nwidth=2,height=1,texture=255\n");
  EXPECT_EQ(render("header").width(), 28 * 8);
}

TEST_P(Commands, CheckComparesEveryFrameOfAnAnimation) {
  // Each frame is one letter, in gzip.
  const auto frameOf = [](bool isA) {
    return std::string(isA ? "\x1f\x8b\x08\0\0\0\0\0\0\3\x4b\x04\0\x43\xbe\xb7\xe8\1\0\0\0"
                           : "\x1f\x8b\x08\0\0\0\0\0\0\3\x4b\x02\0\xf9\xef\xbe\x71\1\0\0\0",
                       21);
  };
  const std::string start = "width=1,height=1,texture=257,frame_count=2\n21,21,\n" + frameOf(true);
  std::filesystem::create_directory(folder_ / "cases");
  const auto checkWith = [&](bool isA) {
    write("cases/x.ssf", start + frameOf(isA));
    return karat({"check", "cases", "--goldens", "goldens"});
  };
  checkWith(true);
  ASSERT_EQ(karat({"approve", "--all"}).exitCode, 0);
  EXPECT_EQ(checkWith(true).exitCode, 0);
  EXPECT_THAT(checkWith(false).out, HasSubstr("different: x@frame1"));
}

TEST_P(Commands, PickNamesWhatIsOnTop) {
  EXPECT_EQ(karat({"pick", "scene.json", "40,20", "9,9", "--scale", "2"}).out,
            "40,20: layers[0].items[0].quads, instance 0\n9,9: background\n");
  EXPECT_TRUE(jsonOf<v1::PickReply>({"pick", "scene.json", "20,10"}).hits(0).found());
  expectRefusal({"pick", "scene.json", "64,0"}, "scene.json: pixels: 64,0 lies outside");
  expectRefusal({"pick", "scene.json", "7"}, "is not X,Y");
}

TEST_P(Commands, RenderWritesThePictureThatItReports) {
  const v1::RenderReply reply = render("scene.json");
  EXPECT_EQ(std::pair(reply.width(), reply.height()), std::pair(64U, 32U));
  EXPECT_EQ(reply.digest(), digestOf("out.png"));
  EXPECT_EQ(reply.lane(), v1::CPU);
  EXPECT_EQ(reply.scan().lit_px(), 64);
  EXPECT_FALSE(reply.has_png());
  EXPECT_THAT(karat({"render", "scene.json", "-o", "out.png"}).out,
              testing::AllOf(HasSubstr(reply.digest()), HasSubstr("8x8 at (16, 6)")));
}

TEST_P(Commands, TheExtensionNamesTheFormatInAnyLetterCase) {
  const std::string expected = render("scene.json").digest();
  for (const auto& [name, magic] : {std::pair("OUT.PNG", "\x89PNG"), std::pair("out.WebP", "RIFF")}) {
    ASSERT_EQ(karat({"render", "scene.json", "-o", name}).exitCode, 0);
    EXPECT_THAT(readFile(folder_ / name), testing::StartsWith(magic));
    EXPECT_EQ(digestOf(name), expected);
  }
}

TEST_P(Commands, SizeFitsAndScaleMultiplies) {
  const v1::RenderReply reply = render("scene.json", {"--size", "128x128", "--scale", "1.5", "--time", "2"});
  EXPECT_EQ(std::pair(reply.width(), reply.height()), std::pair(192U, 96U));
  EXPECT_EQ(reply.scan().lit_px(), 24 * 24);
}

TEST_P(Commands, AFileAsPeopleSaveItDrawsTheSame) {
  write(
      "SAVED.JSON",
      "\xef\xbb\xbf{\"width\": 64, \"height\": 32,\r\n\"background\": \"#0C0E16\", \"layers\": [{\"items\": "
      "[\r\n"
      R"({"quads": {"shape": "square", "centers": [20, 10], "radius": [4], "aa": [0], "color": ["Red"]}}]}]})"
      "\r\n");
  EXPECT_EQ(render("SAVED.JSON").digest(), render("scene.json").digest());
}

TEST_P(Commands, OddButValidScenesDraw) {
  const auto litPixels = [&](int width, int height, const char* points) {
    write("odd.json", fmt::format(R"({{"width": {}, "height": {}, "layers": [{{"items": [{{"lines":
      {{"points": [{}], "width": [1], "aa": [0], "color": ["red"]}}}}]}}]}})",
                                  width, height, points));
    return render("odd.json").scan().lit_px();
  };
  EXPECT_EQ(litPixels(37, 5, "-1e15, 2.5, 1e15, 2.5"), 37);
  EXPECT_EQ(litPixels(37, 5, "1e15, 1e15, 2e15, 1e15"), 0);
  EXPECT_EQ(litPixels(1, 1, "0.5, 0.5, 0.5, 0.5"), 1);
}

TEST_P(Commands, ScanOfTheFileAgreesWithRender) {
  const v1::ScanReport drawn = render("scene.json").scan();
  EXPECT_EQ(jsonOf<v1::ScanReport>({"scan", "out.png"}).SerializeAsString(), drawn.SerializeAsString());
  EXPECT_EQ(jsonOf<v1::ScanReport>({"scan", "out.png", "--background", "red"}).lit_px(), 64 * 32 - 64);
  EXPECT_EQ(jsonOf<v1::ScanReport>({"scan", "out.png", "--region", "0,0,20,32"}).lit_px(), 32);
  EXPECT_THAT(karat({"scan", "out.png", "--threshold", "254", "--json"}).out, HasSubstr("\"coverage\": 0"));
}

TEST_P(Commands, ConvertKeepsThePixelsBothWays) {
  ASSERT_EQ(karat({"convert", "scene.json", "-o", "scene.pb"}).exitCode, 0);
  ASSERT_EQ(karat({"convert", "scene.pb", "-o", "back.json"}).exitCode, 0);
  EXPECT_EQ(render("scene.pb").digest(), render("scene.json").digest());
  EXPECT_EQ(render("back.json").digest(), render("scene.json").digest());
}

TEST_P(Commands, BenchReportsTimes) {
  const auto reply = jsonOf<v1::BenchReply>({"bench", "scene.json", "--runs", "3", "--lane", "cpu"});
  EXPECT_EQ(reply.runs(), 3);
  EXPECT_GT(reply.render_ms().min(), 0);
  EXPECT_EQ(reply.digest(), render("scene.json").digest());
}

TEST_P(Commands, InfoGivesLimitsAndTheLanesOfWhoeverDraws) {
  const auto info = jsonOf<v1::InfoReply>({"info"});
  EXPECT_EQ(info.limits().frame_side(), 16'384);
  EXPECT_EQ(info.pixel_revision(), kPixelRevision);
  EXPECT_EQ(info.lanes_size(), GetParam() == "local" ? 2 : 1);
  EXPECT_THAT(karat({"info"}).out, HasSubstr(info.instruction_set()));
}

INSTANTIATE_TEST_SUITE_P(Each, Commands, testing::Values("local", "remote"));

using Settings = test::ProgramTest;

TEST_F(Settings, AFlagOverridesTheEnvironment) {
  environment_ = {"KARAT_LANE=GPU"};
  const auto gpu = jsonOf<v1::RenderReply>({"render", "scene.json", "-o", "out.png"});
  const auto cpu = jsonOf<v1::RenderReply>({"render", "scene.json", "-o", "out.png", "--lane", "cpu"});
  EXPECT_EQ(gpu.lane(), v1::GPU);
  EXPECT_EQ(cpu.lane(), v1::CPU);
  EXPECT_EQ(gpu.digest(), cpu.digest());

  environment_.clear();
  useServer();
  expectRefusal({"render", "scene.json", "-o", "new.png", "--lane", "gpu"}, "--lane cpu");
  EXPECT_EQ(karat({"render", "scene.json", "-o", "new.png", "--lane", "gpu", "--server", ""}).exitCode, 0);
}

TEST_F(Settings, ThreadsAndTheInstructionSetAreObeyed) {
  environment_ = {"KARAT_SIMD=portable"};
  const auto reply =
      jsonOf<v1::BenchReply>({"bench", "scene.json", "--runs", "1", "--lane", "cpu", "--threads", "7"});
  EXPECT_EQ(reply.threads(), 7);
  EXPECT_EQ(reply.instruction_set(), "portable");
}

TEST_F(Settings, WithoutAVulkanDriverOnlyTheGpuLaneFails) {
  environment_ = {"VK_ICD_FILENAMES=" + (folder_ / "none.json").string()};
  expectRefusal({"render", "scene.json", "-o", "out.png", "--lane", "gpu"}, "GPU lane is unavailable");
  EXPECT_EQ(jsonOf<v1::BenchReply>({"bench", "scene.json", "--runs", "1"}).lane_reason(), v1::NO_DEVICE);
  EXPECT_NE(jsonOf<v1::InfoReply>({"info"}).gpu_problem(), "");
}

TEST_F(Settings, HelpAndVersionSucceed) {
  const test::ProgramResult help = karat({"render", "--help"});
  EXPECT_EQ(help.exitCode, 0);
  EXPECT_THAT(help.out, HasSubstr("--size WxH"));
  EXPECT_THAT(karat({"--version"}).out, HasSubstr("pixel revision"));
}

}  // namespace
}  // namespace karat
