// Images and fonts through the real program, in process and by way of a server.
#include <fmt/core.h>

#include "karat/v1/matrix.pb.h"
#include "karat/v1/service.pb.h"
#include "kernel/asset/sha256.h"
#include "kernel/image/encode.h"
#include "tests/clients/cli/program_test.h"
#include "tests/kernel/asset/image_files.h"

namespace karat::test {
namespace {

using testing::HasSubstr;

class AssetCommands : public EitherWayTest {
 protected:
  AssetCommands() {
    std::filesystem::create_directories(folder_ / "scenes");
    std::filesystem::create_directories(folder_ / "art");
    // Large enough to be offered as a hash.
    write("art/noise.png", imageFile(AssetFormat::Png, noiseFrame(150, 100, 1, true)));
    write("scenes/card.json", sceneWith(R"("file": "../art/noise.png")", kImageItem));
  }

  static constexpr const char* kImageItem = R"({"image": {"asset": "a"}})";

  static std::string sceneWith(const std::string& source, const std::string& item) {
    return fmt::format(
        R"({{"width": 150, "height": 100, "assets": {{"a": {{{}}}}}, "layers": [{{"items": [{}]}}]}})",
        source, item);
  }

  v1::RenderReply render(const std::string& input, std::vector<std::string> more = {}) {
    more.insert(more.begin(), {"render", input, "-o", "out.png"});
    return jsonOf<v1::RenderReply>(std::move(more));
  }

  Frame picture(const std::string& name) { return decodeRgba8(ImageSource::file(folder_ / name)); }

  ProgramResult check(const std::string& input = "scenes") {
    return karat({"check", input, "--goldens", "goldens"});
  }
};

TEST_P(AssetCommands, APhotoGivesAnUprightThumbnailWithSolidEdges) {
  for (const AssetFormat format : {AssetFormat::Png, AssetFormat::Jpeg, AssetFormat::Webp}) {
    // The content tells the format, whatever the name says.
    write("IMG_1.JPG", imageFile(format, quadrantsFrame(1200, 800), {exifBlock(6)}));
    const v1::RenderReply reply = render("IMG_1.JPG", {"--size", "100x100"});
    EXPECT_EQ(reply.width(), 67);
    EXPECT_EQ(reply.height(), 100);
    EXPECT_EQ(cornerColours(picture("out.png")), "BRWG");
    EXPECT_EQ(reply.provenance().libraries_size(), 1);

    ASSERT_EQ(karat({"convert", "IMG_1.JPG", "-o", "photo.json"}).exitCode, 0);
    EXPECT_EQ(render("photo.json", {"--size", "100x100"}).digest(), reply.digest());
  }
}

TEST_P(AssetCommands, FindFilesBesideTheScene) {
  const std::string digest = render("scenes/card.json").digest();
  EXPECT_EQ(largestDifference(picture("out.png"), picture("art/noise.png")), 0);
  EXPECT_EQ(jsonOf<v1::BenchReply>({"bench", "scenes/card.json", "--runs", "2"}).digest(), digest);

  write("art/matrix.json", fmt::format(R"({{"cases": [{{"name": "card", "inlineScene": {}}}]}})",
                                       sceneWith(R"("file": "noise.png")", kImageItem)));
  const ProgramResult inMatrix = karat({"check", "art/matrix.json", "--goldens", "goldens", "--json"});
  EXPECT_THAT(inMatrix.out, HasSubstr(digest));

  ASSERT_EQ(karat({"convert", "scenes/card.json", "-o", "whole.pb"}).exitCode, 0);
  std::filesystem::remove(folder_ / "art/noise.png");
  EXPECT_EQ(render("whole.pb").digest(), digest);
}

TEST_P(AssetCommands, NameTheFileAndTheFieldOfABadAsset) {
  const auto expectRefused = [&](const std::string& source, const std::string& item,
                                 const std::string& mention) {
    write("bad.json", sceneWith(source, item));
    expectRefusal({"render", "bad.json", "-o", "new.png"}, "bad.json: " + mention);
    expectRefusal({"convert", "bad.json", "-o", "new.pb"}, "bad.json: " + mention);
  };
  write("cut.png", readFile(folder_ / "art/noise.png").substr(0, 40'000));
  expectRefused(R"("file": "none.png")", kImageItem, R"(assets["a"].file: none.png: cannot read)");
  expectRefused(R"("file": "art")", kImageItem, R"(assets["a"].file: art: cannot read)");
  expectRefused(R"("file": "https://karat.invalid/a.png")", kImageItem,
                R"(assets["a"].file: Karat fetches no URL)");
  expectRefused(R"("file": "cut.png")", kImageItem, R"(layers[0].items[0].image.asset: "a": damaged PNG)");
  expectRefused(R"("file": "scene.json")", kImageItem, R"(layers[0].items[0].image.asset: "a": not a PNG)");
  expectRefused(R"("data": "")", R"({"image": {"asset": "b"}})",
                R"(layers[0].items[0].image.asset: "b" is not)");
  expectRefused(R"("file": "art/noise.png")", R"({"image": {"asset": "a", "rect": {"width": -1}}})",
                "layers[0].items[0].image.rect.width");
  expectRefusal({"render", "cut.png", "-o", "new.png"}, "cut.png: damaged PNG");

  const std::string hash = sha256Of("never sent");
  write("bad.json", sceneWith(fmt::format(R"("sha256": "{}")", hash), kImageItem));
  expectRefusal({"render", "bad.json", "-o", "new.png"}, GetParam() == "local" ? "only a server" : hash);
}

TEST_P(AssetCommands, ACheckNoticesAChangedImageAndBlamesIt) {
  EXPECT_EQ(check().exitCode, 1);
  EXPECT_EQ(karat({"approve", "--all"}).exitCode, 0);
  EXPECT_EQ(karat({"check", "scenes", "--goldens", "goldens", "--prove"}).exitCode, 0);

  write("art/noise.png", imageFile(AssetFormat::Png, noiseFrame(150, 100, 2, true)));
  v1::RunResult result;
  readJson(karat({"check", "scenes", "--goldens", "goldens", "--json"}).out, result);
  ASSERT_EQ(result.cases(0).status(), v1::CaseResult::DIFFERENT);
  EXPECT_EQ(result.cases(0).messages_size(), 1) << "the decoder is the same";
  EXPECT_EQ(result.cases(0).blame().at(0).items().at(0).kind(), "image");
}

TEST_P(AssetCommands, AFailedCheckSaysWhenTheDecoderDiffers) {
  check();
  karat({"approve", "--all"});
  const std::string golden = readFile(folder_ / "goldens/card.png");
  EXPECT_THAT(golden, HasSubstr("isa-l"));
  write("goldens/card.png",
        withPngText(golden, {{"karat:provenance", R"({"libraries": {"isa-l": "0.9"}})"}}));
  EXPECT_EQ(check().exitCode, 0) << "equal pixels pass, whatever made them";

  write("art/noise.png", imageFile(AssetFormat::Png, noiseFrame(150, 100, 2, true)));
  EXPECT_THAT(check().out, HasSubstr("The golden was made with isa-l 0.9"));
}

TEST_P(AssetCommands, AFailedCheckSaysWhenAFontDiffers) {
  const auto useFont = [&](const char* file) {
    const std::string bytes = readFile(std::filesystem::path("/usr/share/fonts/truetype/dejavu") / file);
    write("art/body.ttf", bytes);
    return sha256Of(bytes);
  };
  write("scenes/card.json", sceneWith(R"("file": "../art/body.ttf")", R"({"text": {"text": "Karat", "y": 50,
    "fonts": ["a"], "fill": {"color": "teal"}}})"));
  const std::string first = useFont("DejaVuSerif.ttf");
  const v1::Provenance provenance = render("scenes/card.json").provenance();
  ASSERT_EQ(provenance.fonts_size(), 1);
  EXPECT_EQ(provenance.fonts(0).name(), "a");
  EXPECT_EQ(provenance.fonts(0).sha256(), first);
  EXPECT_FALSE(provenance.libraries().empty());
  check();
  karat({"approve", "--all"});
  EXPECT_EQ(check().exitCode, 0);

  const std::string second = useFont("DejaVuSansMono.ttf");
  EXPECT_THAT(check().out, testing::AllOf(HasSubstr(R"(The font "a" differs)"),
                                          HasSubstr(first.substr(0, 12)), HasSubstr(second.substr(0, 12))));
}

TEST_P(AssetCommands, WarnOfAMissingGlyph) {
  write("scenes/card.json",
        sceneWith(R"("data": "")", R"({"text": {"text": "a\u0f40", "y": 50, "fill": {"color": "teal"}}})"));
  for (const ProgramResult& result : {karat({"render", "scenes/card.json", "-o", "out.png"}),
                                      karat({"bench", "scenes/card.json", "--runs", "1"}),
                                      karat({"convert", "scenes/card.json", "-o", "out.pb"}), check()}) {
    EXPECT_LT(result.exitCode, 2);
    EXPECT_THAT(result.err, testing::ContainsRegex("warning: .*card.*: no font has U\\+0F40"));
  }
}

INSTANTIATE_TEST_SUITE_P(Cli, AssetCommands, testing::Values("local", "remote"));

}  // namespace
}  // namespace karat::test
