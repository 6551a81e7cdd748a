// The checksum and both compressors, against zlib.
#include <gtest/gtest.h>
#include <zlib.h>

#include <bit>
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
  const ZeroRunCode code(bytes);
  EXPECT_LT(code.deflate(bytes).size, bytes.size() / 30);
  for (size_t cut = 0; cut < 40; ++cut) {
    const Bytes part(bytes.begin() + cut, bytes.end() - cut);
    EXPECT_TRUE(inflatedByZlib(code.deflate(part), part.size()) == part) << cut;
  }
}

TEST(Deflate, ACodeMadeForOtherBytesStillCodesNoise) {
  std::mt19937 random(2);
  Bytes skewed(1 << 20);
  Bytes noise(70'001);
  // Each value is half as common as the one before, which gives the rare ones the longest codes there are.
  for (uint8_t& byte : skewed) byte = 1 + std::countr_zero(random());
  for (uint8_t& byte : noise) byte = random();
  EXPECT_TRUE(inflatedByZlib(ZeroRunCode(skewed).deflate(noise), noise.size()) == noise);
  EXPECT_TRUE(inflatedByZlib(deflateRepeats(noise), noise.size()) == noise);
}

TEST(Deflate, ATiledPictureIsCodedAsRepeats) {
  const Frame noise = patchworkFrame(24, 200, 3, true);
  Frame tiled = Frame::allocate(24 * 40, 200);
  for (uint32_t i = 0; i < 40 * 200; ++i) std::copy_n(noise.row(i / 40), 96, tiled.row(i / 40) + i % 40 * 96);
  EXPECT_LT(encodePng(tiled.view()).size(), 4 * encodePng(noise.view()).size());
}

}  // namespace
}  // namespace karat::test
