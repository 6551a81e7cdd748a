// Goldens of 16 bits and of half floats.
#include <gmock/gmock.h>

#include "kernel/base/file.h"
#include "kernel/cpu/cpu_lane.h"
#include "kernel/image/encode.h"
#include "kernel/message/read.h"
#include "kernel/scene/lower.h"
#include "oracle/matrix/merge.h"
#include "tests/oracle/matrix/project.h"

namespace karat::test {
namespace {

// At any intensity over 1 it is the same in 8 bits.
std::string lampScene(double intensity) {
  return fmt::format(R"({{"width": 64, "height": 48, "hdr": true, "supersample": 2, "background": "#0c0e16",
    "layers": [{{"items": [{{"intensity": {}, "path": {{"d": "M8 8H20V30H8Z", "fill": {{"color": "#fff"}}}}}}]}}]}})",
                     intensity);
}

class DeepGoldens : public Project {
 protected:
  static void writeLamp(const std::filesystem::path& path, double intensity, v1::PixelFormat format) {
    v1::Scene scene;
    readJson(lampScene(intensity), scene);
    v1::View view;
    view.set_format(format);
    write(path, encodeImage(CpuLane().draw(lower(scene, view)).view(), path));
  }

  static ImageInfo infoOf(const std::filesystem::path& path) {
    return openImage(ImageSource::file(path))->info();
  }
};

TEST_F(DeepGoldens, AnExrCatchesAChangeAboveWhiteThatAPngMisses) {
  write("lamp.json", lampScene(4));
  writeMatrix(
      R"({"format": "RGBA16F", "cases": [{"name": "exr", "scene": "lamp.json", "expect": [{"litPx": {"min": 264, "max": 264}}]},
      {"name": "png", "scene": "lamp.json", "format": "RGBA8"}]})");
  options.prove = true;
  makeGreen();
  EXPECT_EQ(infoOf("goldens/exr.exr").text["karat:owner"], "../matrix.json");

  write("lamp.json", lampScene(4.01));
  const v1::RunResult result = check();
  EXPECT_EQ(statusesOf(result), (Statuses{{"exr", "DIFFERENT"}, {"png", "PASSED"}}));
  const v1::CaseResult& lamp = result.cases(0);
  EXPECT_EQ(lamp.comparison().differing_pixels(), 264U);
  EXPECT_EQ(lamp.blame(0).items(0).kind(), "path");
  EXPECT_EQ(readFile(options.out / lamp.expected_exr()), readFile("goldens/exr.exr"));
  EXPECT_EQ(infoOf(options.out / lamp.actual_picture()).format, PixelFormat::Rgba16);
  EXPECT_NE(readFile(options.out / lamp.actual_picture()), readFile(options.out / lamp.expected_picture()));

  merge({options.out}, "merged");
  EXPECT_EQ(outcomesOf(approve({.out = "merged", .all = true})), (Statuses{{"exr", "WRITTEN"}}));
  EXPECT_TRUE(check().pass());
}

TEST_F(DeepGoldens, AServerSendsNoPictureForOneThatMatches) {
  write("lamp.json", lampScene(0.7));
  writeMatrix(R"({"cases": [{"name": "half", "scene": "lamp.json", "format": "RGBA16F"},
      {"name": "short", "scene": "lamp.json", "format": "RGBA16"}]})");
  makeGreen();
  EXPECT_EQ(infoOf("goldens/short.png").format, PixelFormat::Rgba16);
  renderer.remote = true;
  renderer.picturesSent = 0;
  EXPECT_TRUE(check().pass());
  EXPECT_EQ(renderer.picturesSent, 0);
  write("lamp.json", lampScene(0.701));
  EXPECT_EQ(statusesOf(check()), (Statuses{{"half", "DIFFERENT"}, {"short", "DIFFERENT"}}));
}

TEST_F(DeepGoldens, AFolderFollowsAGoldenThatWasPlacedByHand) {
  write("cases/lamp.json", lampScene(4));
  writeLamp("goldens/lamp.exr", 4, v1::RGBA16F);
  EXPECT_TRUE(check().pass());
  write("cases/lamp.json", lampScene(5));
  EXPECT_EQ(statusesOf(check())["lamp"], "DIFFERENT");
  EXPECT_EQ(approveAll().entries(0).path(), "lamp.exr");
  options.format = v1::RGBA8;
  EXPECT_EQ(statusesOf(check())["lamp"], "MISSING_GOLDEN");
}

TEST_F(DeepGoldens, APngDoesNotSwitchOffAnExr) {
  write("cases/lamp.json", lampScene(5));
  writeLamp("goldens/lamp.png", 5, v1::RGBA8);
  EXPECT_TRUE(check().pass());
  writeLamp("goldens/lamp.exr", 4, v1::RGBA16F);
  EXPECT_EQ(statusesOf(check())["lamp"], "ERROR");
}

TEST_F(DeepGoldens, PicturesKeepTheirDepthThroughVariantsAndPruning) {
  writeLamp("cases/light.exr", 4, v1::RGBA16F);
  writeLamp("cases/print.tif", 0.7, v1::RGBA16);
  makeGreen();
  EXPECT_EQ(infoOf("goldens/print.png").format, PixelFormat::Rgba16);

  writeLamp("cases/light.exr", 4.01, v1::RGBA16F);
  writeLamp("cases/print.tif", 0.701, v1::RGBA16);
  options.variant = "mac";
  EXPECT_EQ(statusesOf(check()), (Statuses{{"light", "DIFFERENT"}, {"print", "DIFFERENT"}}));
  makeGreen();

  std::filesystem::remove("cases/light.exr");
  EXPECT_EQ(statusesOf(check())["light"], "VANISHED VANISHED");
  approveAll({.prune = true});
  EXPECT_FALSE(std::filesystem::exists("goldens/_variants/mac/light.exr"));
  EXPECT_TRUE(std::filesystem::exists("goldens/light.exr"));
}

TEST_F(DeepGoldens, ADamagedExrNeverPasses) {
  write("cases/lamp.json", lampScene(4));
  options.format = v1::RGBA16F;
  makeGreen();
  const std::string exr = readFile("goldens/lamp.exr");
  for (const char* path : {"goldens/lamp.exr", "goldens/gone.exr"})
    write(path, exr.substr(0, exr.size() - 20));
  EXPECT_EQ(statusesOf(check()), (Statuses{{"gone", "VANISHED"}, {"lamp", "ERROR"}}));
}

}  // namespace
}  // namespace karat::test
