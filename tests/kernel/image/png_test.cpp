// PNG in and out: both decoders, the encoder, text, colour tags and damage.
#include <openssl/sha.h>

#include <random>

#include "kernel/base/file.h"
#include "kernel/base/parallel.h"
#include "kernel/base/simd.h"
#include "kernel/draw/digest.h"
#include "kernel/image/encode.h"
#include "kernel/image/png_readers.h"
#include "tests/kernel/image/fixtures.h"
#include "tests/support/errors.h"
#include "tests/support/files.h"

namespace karat::test {
namespace {

std::string sha256(const std::string& bytes) {
  uint8_t hash[SHA256_DIGEST_LENGTH];
  SHA256(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size(), hash);
  std::string hex;
  for (const uint8_t byte : hash) hex += fmt::format("{:02x}", byte);
  return hex;
}

ImageInfo infoOf(const std::string& png) { return openImage(ImageSource::bytes(png, "it"))->info(); }

auto reading(std::string file) {
  return [file = std::move(file)] { readAll(file); };
}

TEST(Png, EveryPngSuiteFileDecodesToItsHash) {
  KARAT_SKIP_WITHOUT_DATA();
  const auto table = readTable("compare/pngsuite.tsv");
  ASSERT_GT(table.size(), 70U);
  for (const auto& row : table) {
    SCOPED_TRACE(row.at("file"));
    const ImageSource source = ImageSource::file(dataFolder() / "compare" / row.at("file"));
    std::string samples = readAll(*openImage(source));
    const bool deep = row.at("bit_depth") == "16";
    for (size_t i = 0; deep && i < samples.size(); i += 2) std::swap(samples[i], samples[i + 1]);
    EXPECT_EQ(sha256(samples), row.at(deep ? "sha256_rgba16be" : "sha256_rgba8"));
    EXPECT_EQ(sha256(bytesOf(decodeRgba8(source))), row.at(deep ? "sha256_16to8_rounded" : "sha256_rgba8"));
  }
}

TEST(Png, EveryFilterDecodesAtEveryWidthOnEveryInstructionSet) {
  for (const std::string& set : availableInstructionSets()) {
    capInstructionSet(set);
    for (uint32_t width = 1; width <= 70; ++width) {
      for (const PngColourType type : {PngColourType::Rgb, PngColourType::Rgba}) {
        const Frame frame = patchworkFrame(width, 21, width, type == PngColourType::Rgb);
        PngRecipe recipe = recipeFor(frame, type);
        recipe.filters = {4, 3, 2, 1, 0, 4};
        std::rotate(recipe.filters.begin(), recipe.filters.begin() + width % 5, recipe.filters.end());
        recipe.chunkBytes = width;
        const std::string png = makePng(recipe);
        ASSERT_TRUE(suitsFastReader(parsePng(png)));
        ASSERT_TRUE(readAll(png) == bytesOf(frame)) << set << ", width " << width;
      }
    }
  }
  capInstructionSet("");
}

// Noisy rows that are mostly Paeth's are undone four at a time, whatever filters the others have.
TEST(Png, NoiseDecodesUnderAnyMixOfFilters) {
  std::mt19937 random(7);
  for (const std::string& set : availableInstructionSets()) {
    capInstructionSet(set);
    for (uint32_t width = 14; width <= 30; ++width) {
      for (const PngColourType type : {PngColourType::Rgb, PngColourType::Rgba}) {
        PngRecipe recipe = recipeFor(solidFrame(width, 40, 0xff), type);
        for (char& sample : recipe.samples) sample = static_cast<char>(random());
        recipe.filters.resize(40);
        for (uint8_t& filter : recipe.filters) filter = std::min<uint8_t>(random() % 8, 4);
        const std::string png = makePng(recipe);
        ASSERT_TRUE(readAll(png) == decodeWithLibspng(png)) << set << ", width " << width;
      }
    }
  }
  capInstructionSet("");
}

TEST(Png, AnotherDecoderReadsWhatIsEncoded) {
  for (const auto& [width, height] :
       {std::pair{1U, 1U}, {3, 2}, {37, 41}, {256, 256}, {701, 450}, {70'001, 3}}) {
    for (const bool opaque : {true, false}) {
      const Frame frame = patchworkFrame(width, height, width, opaque);
      const std::string png = encodePng(frame.view());
      EXPECT_EQ(parsePng(png).colourType, opaque ? PngColourType::Rgb : PngColourType::Rgba);
      EXPECT_TRUE(decodeWithLibspng(png) == bytesOf(frame)) << width;
      EXPECT_TRUE(readAll(png) == bytesOf(frame)) << width;
    }
  }
}

TEST(Png, OneTranslucentPixelKeepsTheAlphaChannel) {
  Frame frame = solidFrame(999, 700, 0x102030ff);
  paint(frame, 998, 699, 1, 1, 0x102030fe);
  EXPECT_TRUE(readAll(encodePng(frame.view())) == bytesOf(frame));
}

TEST(Png, AViewWithPaddedRowsIsEncoded) {
  Frame frame = solidFrame(20, 5, 0xff0000ff);
  paint(frame, 0, 0, 9, 5, 0x00ff0080);
  FrameView part = frame.view();
  part.width = 9;
  EXPECT_EQ(readAll(encodePng(part)), bytesOf(solidFrame(9, 5, 0x00ff0080)));
}

TEST(Png, TheBytesDoNotDependOnThreadsOrInstructionSet) {
  const Frame frame = patchworkFrame(900, 700, 1, false);
  const std::string first = encodePng(frame.view());
  for (const int threads : {1, 2, 7})
    Workers(threads).run([&] { EXPECT_TRUE(encodePng(frame.view()) == first); });
  for (const std::string& set : availableInstructionSets()) {
    capInstructionSet(set);
    EXPECT_TRUE(encodePng(frame.view()) == first) << set;
  }
  capInstructionSet("");
}

TEST(Png, TextSurvivesAndCanBeReplacedWithoutTouchingPixels) {
  const Frame frame = patchworkFrame(9, 9, 2, true);
  const std::string png = encodePng(frame.view(), {{"Owner", "größe/月\n"}, {"Revision", "1"}});
  EXPECT_EQ(infoOf(png).text, (ImageText{{"Owner", "größe/月\n"}, {"Revision", "1"}}));
  const std::string changed = withPngText(png, {{"Revision", "2"}, {"Empty", ""}});
  EXPECT_EQ(infoOf(changed).text, (ImageText{{"Empty", ""}, {"Owner", "größe/月\n"}, {"Revision", "2"}}));
  EXPECT_EQ(decodeWithLibspng(changed), bytesOf(frame));
  EXPECT_THAT([&] { encodePng(frame.view(), {{"", "x"}}); }, FailsWith(ErrorCode::BadInput, "keyword"));
}

TEST(Png, AFilesDigestIsItsFramesDigest) {
  const Frame frame = patchworkFrame(500, 300, 3, false);
  const ScratchFolder folder;
  writeFile(folder / "a.png", makeInterlacedPng(frame));
  EXPECT_EQ(digestImage(*openImage(ImageSource::file(folder / "a.png"))), digest(frame.view()));
}

TEST(Png, ColourTagsAreReadInTheirOrderOfRank) {
  const auto profileWith = [](decltype(PngRecipe::chunks) chunks) {
    PngRecipe recipe = recipeFor(solidFrame(1, 1, 0));
    recipe.chunks = std::move(chunks);
    return infoOf(makePng(recipe)).profile;
  };
  const std::pair<std::string, std::string> linear{"gAMA", bigEndian(100'000)}, srgb{"sRGB", {0}};
  EXPECT_TRUE(profileWith({{"gAMA", bigEndian(45'455)}}).isSrgb());
  EXPECT_EQ(profileWith({linear}).describe(), "gamma 1");
  EXPECT_TRUE(profileWith({linear, srgb}).isSrgb());
  EXPECT_TRUE(profileWith({linear, {"iCCP", iccChunk(false, "Some vendor")}}).isSrgb());
  EXPECT_FALSE(profileWith({{"cHRM", std::string(32, 1)}}).isSrgb());
  EXPECT_FALSE(profileWith({srgb, {"cICP", {12, 13, 0, 1}}}).isSrgb());
  EXPECT_TRUE(profileWith({linear, {"cICP", {1, 13, 0, 1}}}).isSrgb());

  const ColourProfile wide = profileWith({{"iCCP", iccChunk(true, "sRGB")}});
  EXPECT_FALSE(wide.isSrgb());
  EXPECT_TRUE(wide.agreesWith(profileWith({{"iCCP", iccChunk(true, "Display P3")}})));
  EXPECT_FALSE(ColourProfile::fromIcc("not a profile").isSrgb());
}

TEST(Png, EveryTruncationAndEveryFlippedByteIsAnError) {
  const Frame frame = patchworkFrame(6, 5, 4, false);
  for (const std::string& png : {encodePng(frame.view(), {{"a", "b"}}), makeInterlacedPng(frame)}) {
    for (size_t at = 0; at < png.size(); ++at) {
      EXPECT_THROW(readAll(png.substr(0, at)), Error) << at;
      std::string flipped = png;
      flipped[at] ^= 4;
      EXPECT_THROW(readAll(flipped), Error) << at;
    }
  }
}

TEST(Png, DamageInsideIntactChunksIsAnErrorInBothDecoders) {
  for (const PngColourType type : {PngColourType::Rgba, PngColourType::Grey}) {
    PngRecipe recipe{4, 4, std::string(type == PngColourType::Grey ? 16 : 64, 'x'), type};
    recipe.chunkBytes = 1;
    const std::string rows = filteredRows(recipe);
    std::string stream = zlibCompressed(rows);
    EXPECT_NO_THROW(readAll(pngAround(recipe, stream)));
    const auto damaged = FailsWith(ErrorCode::BadInput, "it: damaged PNG");
    EXPECT_THAT(reading(pngAround(recipe, stream.substr(0, stream.size() - 2))), damaged);
    EXPECT_THAT(reading(pngAround(recipe, zlibCompressed(rows.substr(0, rows.size() - 1)))), damaged);
    EXPECT_THAT(reading(pngAround(recipe, zlibCompressed("\x05" + rows.substr(1)))), damaged);
    stream.back() ^= 1;
    EXPECT_THAT(reading(pngAround(recipe, stream)), FailsWith(ErrorCode::BadInput, "checksum"));
  }
}

TEST(Png, AHugeClaimIsRefusedOnOpening) {
  const auto opening = [](uint32_t width, uint32_t height) {
    return [=] { infoOf(pngAround({width, height}, zlibCompressed("x"))); };
  };
  EXPECT_THAT(opening(40'000, 25'001), FailsWith(ErrorCode::OverLimit, "gigapixel"));
  EXPECT_THAT(opening(~0U, ~0U), FailsWith(ErrorCode::OverLimit, "gigapixel"));
  EXPECT_THAT(opening(2'000'000, 1), FailsWith(ErrorCode::OverLimit, "a side"));
  EXPECT_THAT(opening(30'000, 30'000), FailsWith(ErrorCode::BadInput, "ends early"));
  EXPECT_THAT(opening(0, 5), FailsWith(ErrorCode::BadInput, "no pixels"));
}

TEST(Png, AnAnimationIsRefused) {
  PngRecipe recipe = recipeFor(solidFrame(1, 1, 0));
  recipe.chunks = {{"acTL", bigEndian(2) + bigEndian(0)}, {"fdAT", "frame"}};
  EXPECT_THAT(reading(makePng(recipe)), FailsWith(ErrorCode::BadInput, "animated"));
}

}  // namespace
}  // namespace karat::test
