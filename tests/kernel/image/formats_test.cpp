// Telling formats apart, and those of the module: EXR, TIFF, JPEG and WebP.

#include <random>

#include "kernel/image/encode.h"
#include "kernel/image/screening.h"
#include "tests/kernel/image/fixtures.h"
#include "tests/support/errors.h"

namespace karat::test {
namespace {

auto decoding(std::string file) {
  return [file = std::move(file)] { decodeRgba8(ImageSource::bytes(file, "a.png")); };
}

Frame roundTrip(const Frame& frame, const char* name) {
  return decodeRgba8(ImageSource::bytes(encodeImage(frame.view(), name), name));
}

TEST(Formats, WhatIsNoPictureIsNamed) {
  EXPECT_THAT(decoding("version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n"),
              FailsWith(ErrorCode::BadInput, "a.png: this is a Git LFS pointer"));
  EXPECT_THAT(decoding(""), FailsWith(ErrorCode::BadInput, "a.png: the file is empty"));
  EXPECT_THAT(decoding("\x89PNG\n\x1a\n...."), FailsWith(ErrorCode::BadInput, "line endings"));
  EXPECT_THAT(decoding("<html>"), FailsWith(ErrorCode::BadInput, "not a PNG, EXR"));
  EXPECT_THAT([] { openImage(ImageSource::file("absent.png")); },
              FailsWith(ErrorCode::BadInput, "absent.png"));
  EXPECT_THAT([] { requireImageExtension("a.gif"); }, FailsWith(ErrorCode::BadInput, "a.gif: the name must"));
  EXPECT_TRUE(hasImageExtension("shots/A.JPeG"));
  EXPECT_FALSE(hasImageExtension("png"));
}

// One test, because each process pays for loading the module.
TEST(Formats, EncodingKeepsPixelsAndTruncationIsAnError) {
  // Every level under every alpha but 0, where colour means nothing.
  Frame frame = Frame::allocate(256, 300);
  for (uint32_t i = 0; i < 256 * 300; ++i)
    paint(frame, i % 256, i / 256, 1, 1, i % 256 * 0x01030700 + 1 + i / 256 % 255);
  for (const char* name : {"a.PNG", "a.tif", "a.webp", "a.exr"}) {
    EXPECT_TRUE(bytesOf(roundTrip(frame, name)) == bytesOf(frame)) << name;
  }

  const Frame jpeg = roundTrip(solidFrame(16, 16, 0x0000ff80), "a.jpg");
  const int overWhite[] = {127, 127, 255, 255};
  for (size_t i = 0; i < jpeg.pixels.size(); ++i) ASSERT_NEAR(jpeg.pixels[i], overWhite[i % 4], 2);

  for (const char* name : {"a.tif", "a.webp", "a.exr", "a.jpg"}) {
    const std::string file = encodeImage(patchworkFrame(200, 300, 5, false).view(), name);
    for (const size_t size : {size_t{20}, file.size() / 2, file.size() * 9 / 10}) {
      EXPECT_THAT(decoding(file.substr(0, size)), FailsWith(ErrorCode::BadInput, "damaged")) << name << size;
    }
  }
}

TEST(Formats, DamageInsideCompressedDataNeverBecomesOtherPixels) {
  const Frame frame = patchworkFrame(100, 300, 5, false);
  for (const char* name : {"a.tif", "a.exr"}) {
    const std::string file = encodeImage(frame.view(), name);
    const std::string intact = readAll(file);
    int refused = 0;
    // The middle half is clear of the tags, which have no checksum.
    for (size_t step = 0; step < 40; ++step) {
      std::string damaged = file;
      damaged[file.size() / 4 + step * file.size() / 80] ^= 0x55;
      try {
        EXPECT_TRUE(readAll(damaged) == intact) << name << step;
      } catch (const Error& error) {
        EXPECT_THAT(error.what(), testing::HasSubstr("damaged"));
        ++refused;
      }
    }
    EXPECT_GT(refused, 30) << name;
  }
}

TEST(Formats, MutatedTiffTagsAreReadSafely) {
  const std::string tiff = makeTiff(2, 1, 3, "abcdef", {{259, 8}});
  std::mt19937 random(2);
  for (int round = 0; round < 5000; ++round) {
    std::vector<char> file(tiff.begin(), tiff.end());
    if (round % 4 == 0) file[2] = 43;
    for (int i = 0; i < 3; ++i) file[random() % file.size()] = static_cast<char>(random());
    try {
      verifyTiffChecksums({file.data(), file.size()});
    } catch (const Error& error) {
      EXPECT_THAT(error.what(), testing::HasSubstr("is corrupt"));
    }
  }
}

TEST(Formats, HeadersAreScreenedBeforeTheModuleSeesThem) {
  const std::string jpeg = "\xff\xd8\xff\xfe" + bigEndian(0x0004ffda) + "stray\xff\xff\xc2" +
                           bigEndian(0x001108f0) + bigEndian(0x00f00003);
  EXPECT_THAT(decoding(jpeg), FailsWith(ErrorCode::OverLimit, "61440x61440"));
  std::string tiff = makeTiff(2, 1, 1, "ab");
  tiff[tiff.find("\x02\x01\x04")] = 0x7f;
  EXPECT_THAT(decoding(tiff), FailsWith(ErrorCode::BadInput, "bits per sample"));

  std::mt19937 random(1);
  for (int round = 0; round < 5000; ++round) {
    std::string file = round % 2 == 0 ? jpeg : tiff;
    file[random() % file.size()] = static_cast<char>(random());
    const std::vector<char> exact(file.begin(), file.begin() + 1 + random() % file.size());
    try {
      screenHeader(round % 2 == 0 ? FileFormat::Jpeg : FileFormat::Tiff, {exact.data(), exact.size()});
    } catch (const Error& error) {
      EXPECT_THAT(error.what(), testing::ContainsRegex("pixels|bits per sample"));
    }
  }
}

TEST(Formats, FilesAreReadAtFullDepthOrRefused) {
  const std::vector<float> light{1e-7F, 70000.5F, -1, 0};
  const std::string exr = makeExr(light);
  EXPECT_EQ(readAll(exr), std::string(reinterpret_cast<const char*>(light.data()), 16));
  EXPECT_TRUE(openImage(ImageSource::bytes(exr, "it"))->info().premultiplied);

  EXPECT_EQ(readAll(makeTiff(1, 1, 3, "abcdef")), "abcdef\xff\xff");
  constexpr uint16_t kExtraSamples = 338, kPhotometric = 262, kWidth = 256, kHeight = 257;
  for (const uint32_t kind : {1, 2}) {
    const std::string tiff = makeTiff(1, 1, 4, "abc\x05", {{kExtraSamples, kind}});
    EXPECT_EQ(readAll(tiff), "abc\x05");
    EXPECT_EQ(openImage(ImageSource::bytes(tiff, "it"))->info().premultiplied, kind == 1);
  }
  EXPECT_EQ(readAll(makeTiff(2, 1, 1, "ab", {{kPhotometric, 1}})),
            "aaa\xff"
            "bbb\xff");

  EXPECT_THAT(decoding(makeTiff(2, 1, 3, "abcdef", {}, 2)), FailsWith(ErrorCode::BadInput, "several pages"));
  EXPECT_THAT(decoding(makeTiff(2, 1, 5, "abcdefghij")), FailsWith(ErrorCode::BadInput, "channels"));
  EXPECT_THAT(decoding(makeTiff(1, 1, 4, "abcd", {{kPhotometric, 5}})),
              FailsWith(ErrorCode::BadInput, "CMYK"));
  EXPECT_THAT(decoding(makeTiff(1, 1, 3, "abcdefghijkl")), FailsWith(ErrorCode::BadInput, "full depth"));
  EXPECT_THAT(decoding(makeTiff(2, 1, 3, "abcdef", {{kWidth, 50'000}, {kHeight, 50'000}, {278, 50'000}})),
              FailsWith(ErrorCode::OverLimit, "gigapixel"));
}

}  // namespace
}  // namespace karat::test
