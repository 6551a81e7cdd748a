// The checksum and both compressors, against zlib.
#include <gtest/gtest.h>
#include <zlib.h>

#include <bit>
#include <cstring>
#include <random>

#include "kernel/base/simd.h"
#include "kernel/image/adler.h"
#include "kernel/image/deflate.h"
#include "kernel/image/encode.h"
#include "tests/kernel/image/fixtures.h"

namespace karat::test {
namespace {

using Bytes = std::vector<uint8_t>;

Bytes inflatedByZlib(const Deflated& piece, size_t size) {
  const std::string stream = std::string(piece.bytes()) + std::string{3, 0};
  Bytes bytes(size + 1);
  z_stream inflater{};
  inflater.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(stream.data()));
  inflater.avail_in = stream.size();
  inflater.next_out = bytes.data();
  inflater.avail_out = bytes.size();
  inflateInit2(&inflater, -MAX_WBITS);
  EXPECT_EQ(inflate(&inflater, Z_FINISH), Z_STREAM_END);
  EXPECT_EQ(inflater.avail_in, 0U);
  bytes.resize(inflater.total_out);
  inflateEnd(&inflater);
  return bytes;
}

TEST(Adler, EqualsZlibsWholeAndInPartsOnEveryInstructionSet) {
  std::mt19937 random(1);
  for (const std::string& set : availableInstructionSets()) {
    capInstructionSet(set);
    for (const size_t size : {1, 15, 16, 65, 8191, 16'385, 200'000}) {
      for (const bool saturated : {false, true}) {
        Bytes bytes(size);
        for (uint8_t& byte : bytes) byte = saturated ? 255 : random();
        const uint32_t wanted = adler32(1, bytes.data(), size);
        EXPECT_EQ(Adler32::of(bytes).value, wanted) << set << size;
        Adler32 joined = Adler32::of(std::span(bytes).first(size / 3));
        joined.append(Adler32::of(std::span(bytes).subspan(size / 3)));
        EXPECT_EQ(joined.value, wanted) << set << size;
      }
    }
  }
  capInstructionSet("");
}

TEST(Deflate, ZeroRunsOfEveryLengthAndAlignmentSurvive) {
  Bytes bytes;
  for (size_t length = 0; length < 800; ++length) {
    bytes.insert(bytes.end(), length, 0);
    bytes.insert(bytes.end(), 1 + length % 11, 1 + length % 255);
  }
  EXPECT_LT(deflateZeroRuns({bytes}).size, bytes.size() / 30);
  for (size_t cut = 0; cut < 40; ++cut) {
    const Bytes part(bytes.begin() + cut, bytes.end() - cut);
    EXPECT_TRUE(inflatedByZlib(deflateZeroRuns({part}), part.size()) == part) << cut;
  }
}

TEST(Deflate, BytesThatTheSampleMissesStillHaveCodes) {
  std::mt19937 random(2);
  Bytes bytes(1 << 20);
  // Each value is half as common as the one before, which gives the rare ones the longest codes there are.
  for (uint8_t& byte : bytes) byte = 1 + std::countr_zero(random());
  for (size_t at = 3000; at < 8000; ++at) bytes[at] = random();
  const Deflated deflated = deflateZeroRuns({bytes});
  EXPECT_TRUE(inflatedByZlib(deflated, bytes.size()) == bytes);
  EXPECT_LT(deflated.size, bytes.size() * 2.2 / 8);
}

// Runs, noise, and copies from near and far, which may cross the ends of rows.
Frame repetitiveFrame(uint32_t width, uint32_t height, bool opaque, std::mt19937& random) {
  Frame frame = Frame::allocate(width, height);
  std::vector<uint32_t> pixels;
  while (pixels.size() < size_t{width} * height) {
    const size_t back = 1 + random() % (1 << random() % 15);
    const bool copies = back <= pixels.size() && random() % 4 != 0;
    for (size_t count = 1 + random() % (1 << random() % (copies ? 10 : 3)); count > 0; --count)
      pixels.push_back(copies ? pixels[pixels.size() - back]
                              : (random() & 0xff0f03ff) | (opaque ? 0xff000000 : 0));
  }
  std::memcpy(frame.pixels.data(), pixels.data(), frame.pixels.size());
  return frame;
}

TEST(Deflate, RepeatsSurviveAndGiveTheSameBytesEverywhere) {
  std::mt19937 random(3);
  for (const uint32_t width : {1, 2, 63, 64, 65, 87, 128, 129, 700, 12'000}) {
    for (const bool opaque : {true, false}) {
      const Frame frame = repetitiveFrame(width, 1 + 40'000 / width, opaque, random);
      const std::string png = encodePng(frame.view());
      ASSERT_TRUE(decodeWithLibspng(png) == bytesOf(frame)) << width;
      // Held, so that each round works at other addresses, and on memory that holds something else.
      std::vector<Buffer<uint8_t>> litter;
      for (const std::string& set : availableInstructionSets()) {
        for (const size_t size : {40'000, 130'000, 170'000, 200'000, 250'000, 330'000}) {
          std::ranges::fill(Buffer<uint8_t>(size), random());
          if (random() % 3 == 0) litter.emplace_back(size);
        }
        capInstructionSet(set);
        EXPECT_TRUE(encodePng(frame.view()) == png) << width << set;
      }
      capInstructionSet("");
    }
  }
}

TEST(Deflate, RepeatsSurviveAcrossBlocks) {
  std::mt19937 random(4);
  std::array<uint32_t, 40> palette{};
  for (uint32_t& colour : palette) colour = random();
  Frame frame = Frame::allocate(400, 200);
  for (size_t at = 0; at < frame.pixels.size(); at += 4)
    std::memcpy(&frame.pixels[at], &palette[random() % palette.size()], 4);
  const std::string png = encodePng(frame.view());
  EXPECT_TRUE(decodeWithLibspng(png) == bytesOf(frame));
  EXPECT_LT(png.size(), frame.pixels.size() / 2);
}

TEST(Deflate, ATiledPictureIsCodedAsRepeats) {
  const Frame noise = patchworkFrame(24, 200, 3, true);
  Frame tiled = Frame::allocate(24 * 40, 200);
  for (uint32_t i = 0; i < 40 * 200; ++i) std::copy_n(noise.row(i / 40), 96, tiled.row(i / 40) + i % 40 * 96);
  EXPECT_LT(encodePng(tiled.view()).size(), 4 * encodePng(noise.view()).size());
}

}  // namespace
}  // namespace karat::test
