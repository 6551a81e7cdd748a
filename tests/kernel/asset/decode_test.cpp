// Decoding assets: what is read, which way up, in which colours, and what is refused.
#include "kernel/asset/decode.h"

#include <cstdlib>

#include "kernel/asset/minify.h"
#include "kernel/asset/orientation.h"
#include "tests/kernel/asset/image_files.h"
#include "tests/kernel/image/fixtures.h"
#include "tests/support/dice.h"
#include "tests/support/errors.h"

namespace karat::test {
namespace {

using testing::Contains;
using testing::Key;

class EachFormat : public testing::TestWithParam<AssetFormat> {
 protected:
  static std::string fileOf(const Frame& frame, const FileExtras& extras = {}) {
    return imageFile(GetParam(), frame, extras);
  }
};

std::string formatName(const testing::TestParamInfo<AssetFormat>& format) {
  return std::array{"png", "jpeg", "webp"}[format.index];
}

INSTANTIATE_TEST_SUITE_P(Assets, EachFormat,
                         testing::Values(AssetFormat::Png, AssetFormat::Jpeg, AssetFormat::Webp), formatName);

TEST_P(EachFormat, IsTurnedUprightByEachOrientation) {
  // From the standard's table of where the stored first row and first column belong.
  constexpr std::array kCorners{"RGBW", "GRWB", "WBGR", "BWRG", "RBGW", "BRWG", "WGBR", "GWRB"};
  for (int orientation = 1; orientation <= 8; ++orientation) {
    const std::string file = fileOf(quadrantsFrame(99, 66), {exifBlock(orientation, orientation % 3 == 0)});
    const ImageSize size = orientation < 5 ? ImageSize{99, 66} : ImageSize{66, 99};
    EXPECT_EQ(measureAssetImage(file), size);
    for (const int halvings : {0, 1, 4}) {
      const Frame frame = decodeAssetImage(file, halvings).frame;
      EXPECT_EQ((ImageSize{frame.width, frame.height}), size.halved(halvings));
      EXPECT_EQ(cornerColours(frame), kCorners[orientation - 1]) << orientation;
    }
  }
}

TEST_P(EachFormat, IgnoresAnOrientationOrAProfileThatMakesNoSense) {
  const Frame frame = quadrantsFrame(32, 16);
  for (const std::string& exif :
       {exifBlock(0), exifBlock(9), exifBlock(6).substr(0, 30), std::string("II*")}) {
    EXPECT_EQ(cornerColours(decodeAssetImage(fileOf(frame, {exif, "not a profile"})).frame), "RGBW");
  }
}

TEST_P(EachFormat, ConvertsDisplayP3ToSrgb) {
  const int alpha = GetParam() == AssetFormat::Jpeg ? 255 : 200;
  const auto flat = [](Levels colour) {
    return frameFrom(16, 16, [=](uint32_t, uint32_t) { return colour; });
  };
  const DecodedImage image =
      decodeAssetImage(fileOf(flat({200, 100, 50, alpha}), {.icc = displayP3Profile()}));
  // By the matrix of CSS Color 4.
  EXPECT_LE(largestDifference(image.frame, flat({215, 93, 31, alpha})), 2);
  EXPECT_THAT(image.libraries, Contains(Key("lcms2")));
  EXPECT_EQ(decodeAssetImage(fileOf(flat({200, 100, 50, alpha}))).libraries.size(), 1U);
}

TEST_P(EachFormat, RefusesATruncatedFile) {
  for (const bool progressive : {false, true}) {
    const std::string file = fileOf(noiseFrame(40, 30, 1, true), {.progressive = progressive});
    for (size_t length = 12; length + 4 < file.size(); length += 7) {
      EXPECT_THAT([&] { decodeAssetImage(file.substr(0, length)); },
                  FailsWith(ErrorCode::BadInput, "damaged"))
          << length;
    }
  }
}

// KARAT_FUZZ_ROUNDS makes it longer.
TEST_P(EachFormat, SurvivesMutation) {
  const char* given = std::getenv("KARAT_FUZZ_ROUNDS");
  const int rounds = given ? std::atoi(given) : 300;
  const Frame frame = quadrantsFrame(24, 18);
  Dice dice(7);
  const auto mutated = [&](std::string bytes) {
    for (uint32_t edits = dice.below(4); edits > 0; --edits) {
      bytes[dice.below(bytes.size())] = static_cast<char>(dice.pick({0U, 255U, dice.word()}));
    }
    return bytes;
  };
  int decoded = 0;
  for (int round = 0; round < rounds; ++round) {
    const std::string file = mutated(
        fileOf(frame, {mutated(exifBlock(6)), mutated(displayP3Profile()), dice.oneIn(2), dice.oneIn(4)}));
    try {
      const ImageSize size = measureAssetImage(file);
      if (uint64_t{size.width} * size.height > 1'000'000) continue;
      const int halvings = static_cast<int>(dice.below(5));
      const Frame result = decodeAssetImage(file, halvings).frame;
      ASSERT_EQ((ImageSize{result.width, result.height}), size.halved(halvings));
      ++decoded;
    } catch (const Error& error) {
      ASSERT_THAT(error.code(), testing::AnyOf(ErrorCode::BadInput, ErrorCode::OverLimit));
    }
  }
  EXPECT_GT(decoded, rounds / 10);
  EXPECT_LT(decoded, rounds);
}

TEST(DecodeAsset, LosslessFormatsKeepEveryByte) {
  const Frame frame = frameFrom(50, 40, [](int x, int y) {
    return Levels{5 * x, 6 * y, x * y % 256, 1 + x + y};
  });
  for (const std::string& file :
       {imageFile(AssetFormat::Png, frame), imageFile(AssetFormat::Webp, frame), makeInterlacedPng(frame)}) {
    EXPECT_EQ(largestDifference(decodeAssetImage(file).frame, frame), 0);
  }
}

TEST(DecodeAsset, ReadsJpegsAsCamerasAndPrintersWriteThem) {
  const Frame frame = quadrantsFrame(64, 32);
  const std::string plain = imageFile(AssetFormat::Jpeg, frame);
  const Frame expected = decodeAssetImage(plain).frame;
  const size_t scan = plain.find("\xff\xda");
  for (const std::string& file :
       {imageFile(AssetFormat::Jpeg, frame, {.progressive = true}), plain + "a motion photo's video",
        plain.substr(0, plain.size() - 2), plain.substr(0, scan) + "pad" + plain.substr(scan)}) {
    EXPECT_EQ(largestDifference(decodeAssetImage(file).frame, expected), 0);
  }

  const Frame inks = frameFrom(16, 16, [](uint32_t, uint32_t) { return Levels{255, 128, 0, 128}; });
  EXPECT_EQ(levelsAt(decodeAssetImage(imageFile(AssetFormat::Jpeg, inks, {.cmyk = true})).frame, 5, 5),
            (Levels{128, 64, 0, 255}));
}

TEST(DecodeAsset, ReadsNoOtherFormat) {
  for (const std::string& file : {makeTiff(1, 1, 3, "abc"), makeExr({0, 0, 0, 1}), std::string("GIF89a"),
                                  std::string("<svg/>"), std::string("RIFF1234WAVEfmt ")}) {
    EXPECT_FALSE(isAssetImage(file));
    EXPECT_THAT([&] { decodeAssetImage(file); }, FailsWith(ErrorCode::BadInput, "not a PNG, JPEG or WebP"));
  }
}

TEST(DecodeAsset, RefusesWhatWouldTakeTooLong) {
  std::string vast = imageFile(AssetFormat::Jpeg, quadrantsFrame(16, 16));
  vast.replace(vast.find("\xff\xc0") + 5, 4, {0x4e, 0x20, 0x4e, 0x20});
  EXPECT_THAT([&] { measureAssetImage(vast); }, FailsWith(ErrorCode::OverLimit, "20000x20000"));
  EXPECT_THAT([&] { decodeAssetImage(vast, 3); }, FailsWith(ErrorCode::OverLimit, "250 megapixels"));

  // The first scan of a progressive file, over and over.
  std::string endless = imageFile(AssetFormat::Jpeg, quadrantsFrame(16, 16), {.progressive = true});
  const size_t begin = endless.find("\xff\xda");
  const std::string scan = endless.substr(begin, endless.find("\xff\xc4", begin) - begin);
  for (int i = 0; i < 200; ++i) endless.insert(begin, scan);
  EXPECT_THAT([&] { decodeAssetImage(endless); }, testing::Throws<Error>());
}

}  // namespace
}  // namespace karat::test
