// SVG through the real program, in process and by way of a server.
#include <fmt/core.h>
#include <unistd.h>

#include "karat/v1/service.pb.h"
#include "tests/clients/cli/program_test.h"

namespace karat::test {
namespace {

using testing::HasSubstr;

class SvgCommands : public EitherWayTest {
 protected:
  SvgCommands() { std::filesystem::create_directory(folder_ / "art"); }

  static std::string drawingWith(const std::string& more) {
    return fmt::format("<svg viewBox='0 0 40 20'><rect x='10' y='5' width='10' height='10'/>\n{}</svg>",
                       more);
  }

  v1::RenderReply render(const std::string& input) {
    return jsonOf<v1::RenderReply>({"render", input, "-o", "out.png", "--size", "80x80"});
  }
};

TEST_P(SvgCommands, RenderAndConvertAgree) {
  write("square.SVG", drawingWith(""));
  const v1::RenderReply reply = render("square.SVG");
  EXPECT_EQ(reply.height(), 40);
  EXPECT_EQ(reply.scan().lit_px(), 400);

  // It is gzipped, and has text and embedded images.
  std::filesystem::copy(KARAT_SVG_SAMPLES "/matplotlib-text.svgz", folder_ / "chart.svgz");
  ASSERT_EQ(karat({"render", "chart.svgz", "-o", "direct.png"}).exitCode, 0);
  for (const char* scene : {"chart.json", "chart.pb"}) {
    ASSERT_EQ(karat({"convert", "chart.svgz", "-o", scene}).exitCode, 0);
    EXPECT_THAT(karat({"render", scene, "-o", "converted.png"}).err, HasSubstr("is not supplied"));
    EXPECT_EQ(karat({"compare", "direct.png", "converted.png"}).exitCode, 0);
  }
}

TEST_P(SvgCommands, RefuseWhatIsUnsupportedUnlessTold) {
  write("art/web.svg", drawingWith("<foreignObject><p/></foreignObject>"));
  const std::string fault = "web.svg: line 2: <foreignObject> is not supported";
  expectRefusal({"render", "art/web.svg", "-o", "new.png"}, fault);
  expectRefusal({"convert", "art/web.svg", "-o", "new.pb"}, fault);
  const ProgramResult refused = karat({"check", "art", "--goldens", "goldens"});
  EXPECT_EQ(refused.exitCode, 2);
  EXPECT_THAT(refused.out + refused.err, HasSubstr(fault));

  const ProgramResult drawn = karat({"render", "art/web.svg", "-o", "new.png", "--skip-unsupported"});
  EXPECT_EQ(drawn.exitCode, 0);
  EXPECT_THAT(drawn.err, HasSubstr(fault + ", and was left out"));
  const ProgramResult checked = karat({"check", "art", "--goldens", "goldens", "--skip-unsupported"});
  EXPECT_EQ(checked.exitCode, 1);
  EXPECT_THAT(checked.err, HasSubstr("was left out"));
}

TEST_P(SvgCommands, KeepGoldensOfAFolder) {
  const auto check = [&] { return karat({"check", "art", "--goldens", "goldens"}).exitCode; };
  write("art/square.svg", drawingWith(""));
  EXPECT_EQ(check(), 1);
  ASSERT_EQ(karat({"approve", "--all"}).exitCode, 0);
  EXPECT_TRUE(std::filesystem::exists(folder_ / "goldens/square.png"));
  write("art/square.svg", drawingWith("<!-- Nothing that shows. -->"));
  EXPECT_EQ(check(), 0);
  write("art/square.svg", drawingWith("<circle r='1'/>"));
  EXPECT_EQ(check(), 1);
}

INSTANTIATE_TEST_SUITE_P(Cli, SvgCommands, testing::Values("local", "remote"));

using ServerHandOver = ProgramTest;

TEST_F(ServerHandOver, LeavesAPipeUnread) {
  const std::string digest = jsonOf<v1::RenderReply>({"render", "scene.json", "-o", "out.png"}).digest();
  useServer();
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe(ends.data()), 0);
  const std::string_view scene = kScene;
  ASSERT_EQ(::write(ends[1], scene.data(), scene.size()), scene.size());
  close(ends[1]);
  EXPECT_EQ(jsonOf<v1::RenderReply>({"render", fmt::format("/dev/fd/{}", ends[0]), "-o", "out.png"}).digest(),
            digest);
  close(ends[0]);
}

}  // namespace
}  // namespace karat::test
