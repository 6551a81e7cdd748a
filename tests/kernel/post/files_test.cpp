// Deep frames as files.
#include <gmock/gmock.h>

#include "kernel/draw/digest.h"
#include "kernel/image/encode.h"
#include "oracle/compare/compare.h"
#include "tests/kernel/post/light.h"
#include "tests/support/errors.h"
#include "tests/support/random_look.h"

namespace karat::test {
namespace {

Frame randomDeepFrame(uint64_t seed, v1::PixelFormat format) {
  v1::Scene scene = randomScene(seed);
  giveRandomLook(scene, seed);
  return drawAs(format, scene);
}

TEST(DeepFiles, KeepEveryBitAndTheDigest) {
  for (uint64_t seed = 0; seed < 12; ++seed) {
    for (const auto& [format, name] :
         {std::pair{v1::RGBA16, "a.png"}, {v1::RGBA16, "a.tif"}, {v1::RGBA16F, "a.exr"}}) {
      const Frame frame = randomDeepFrame(seed, format);
      const std::string file = encodeImage(frame.view(), name);
      EXPECT_EQ(digestImage(*openImage(ImageSource::bytes(file, name))), digest(frame.view()))
          << seed << name;
      EXPECT_TRUE(
          compareImages(ImageSource::bytes(file, name), ImageSource::frame(frame.view())).report.pass());
    }
  }
}

TEST(DeepFiles, AnExrHoldsHalvesAndOneBitOfLightFails) {
  Frame frame = drawLight(sceneWith(R"("hdr": true)", patch(0, 0, 9, 9, "#fff", 50)));
  const std::string exr = encodeImage(frame.view(), "a.exr");
  using namespace std::string_view_literals;
  EXPECT_NE(exr.find("R\0\1\0\0\0"sv), std::string::npos);
  frame.row(4)[8] ^= 1;
  const v1::CompareReport report =
      compareImages(ImageSource::bytes(exr, "a"), ImageSource::frame(frame.view())).report;
  EXPECT_EQ(report.differing_pixels(), 1U);
  EXPECT_EQ(report.max_channel_delta(), 1 / 32.0);
  EXPECT_THAT([&] { encodePng(frame.view()); }, FailsWith(ErrorCode::BadInput, "only EXR"));
}

TEST(DeepFiles, EveryHalfIsShownAtItsNearestLevel) {
  Frame frame = Frame::allocate(256, 256, PixelFormat::RgbaHalf);
  for (uint32_t half = 0; half < 65536; ++half) {
    const std::array<uint16_t, 4> pixel{static_cast<uint16_t>(half), 0, 0, 0x3c00};
    std::memcpy(frame.row(half >> 8) + (half & 255) * sizeof pixel, pixel.data(), sizeof pixel);
  }
  const Frame shown = decodeRgba8(ImageSource::frame(frame.view()));
  for (uint32_t half = 0; half < 65536; ++half) {
    const double light = floatFromHalf(half);
    const double wanted = light > 0 ? 255 * lightToSrgb(std::min(light, 1.0)) : 0;
    ASSERT_NEAR(pixelAt(shown, half & 255, half >> 8)[0], wanted, 0.5001) << half;
    EXPECT_EQ(exactHalf(floatFromHalf(half)).value_or(0xffff), half < 0x7c00 ? half : 0xffff);
  }
}

TEST(DeepFiles, TextGoesIntoAnExrWithoutTouchingItsPixels) {
  const Frame frame = randomDeepFrame(3, v1::RGBA16F);
  const std::string exr = withExrText(
      withExrText(encodeImage(frame.view(), "a.exr"), {{"a:b", "a long first value"}, {"a:c", "é"}}),
      {{"a:b", "2"}});
  const auto reader = openImage(ImageSource::bytes(exr, "it"));
  EXPECT_THAT(reader->info().text, testing::IsSupersetOf(ImageText{{"a:b", "2"}, {"a:c", "é"}}));
  EXPECT_EQ(digestImage(*reader), digest(frame.view()));

  Dice dice(1);
  int refused = 0;
  for (int turn = 0; turn < 2000; ++turn) {
    std::string damaged = exr.substr(0, dice.oneIn(2) ? dice.below(700) + 1 : exr.size());
    damaged[dice.below(std::min<size_t>(damaged.size(), 700))] = static_cast<char>(dice.word());
    try {
      EXPECT_GT(withExrText(damaged, {{"new", "text"}}).size(), damaged.size());
    } catch (const Error& error) {
      refused += error.code() == ErrorCode::BadInput ? 1 : 0;
    }
  }
  EXPECT_GT(refused, 500);
}

}  // namespace
}  // namespace karat::test
