#include "kernel/draw/digest.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "kernel/base/simd.h"
#include "tests/support/dice.h"

namespace karat {
namespace {

Frame greyFrame(uint32_t width, uint32_t height) {
  Frame frame = Frame::allocate(width, height);
  std::ranges::fill(frame.pixels, 0x80);
  return frame;
}

TEST(Digest, NoticesEveryByteAndTheShape) {
  Frame frame = greyFrame(6, 4);
  std::set<std::string> seen{digest(frame.view()), digest(greyFrame(4, 6).view())};
  for (uint8_t& byte : frame.pixels) {
    byte ^= 1;
    seen.insert(digest(frame.view()));
    byte ^= 1;
  }
  EXPECT_EQ(seen.size(), 2 + frame.pixels.size());
}

TEST(Digest, IgnoresOnlyColourThatIsFullyHidden) {
  const auto withPixel = [](uint8_t red, uint8_t alpha) {
    Frame frame = greyFrame(9, 2);
    std::ranges::copy(std::array<uint8_t, 4>{red, 0, 0, alpha}, frame.row(1) + 8);
    return digest(frame.view());
  };
  EXPECT_EQ(withPixel(200, 0), withPixel(0, 0));
  EXPECT_NE(withPixel(200, 1), withPixel(0, 1));
}

// xxHash has other code for rows of up to 240 bytes, and a row that hides colour is hashed in pieces.
TEST(Digest, IsTheSameWithEveryInstructionSetAndWhateverIsHidden) {
  test::Dice dice(1);
  for (const uint32_t width : {1, 60, 61, 257, 1024, 1025, 2500}) {
    Frame hiding = Frame::allocate(width, 3);
    Frame zeroed = Frame::allocate(width, 3);
    for (size_t at = 0; at < hiding.pixels.size(); at += 4) {
      const bool transparent = at == 0 || dice.below(300) == 0;
      for (size_t c = 0; c < 4; ++c) {
        hiding.pixels[at + c] = transparent && c == 3 ? 0 : 1 + dice.below(255);
        zeroed.pixels[at + c] = transparent ? 0 : hiding.pixels[at + c];
      }
    }
    std::set<std::string> digests;
    for (const std::string& set : availableInstructionSets()) {
      capInstructionSet(set);
      digests.insert({digest(hiding.view()), digest(zeroed.view())});
    }
    capInstructionSet("");
    EXPECT_EQ(digests.size(), 1) << width;
  }
}

}  // namespace
}  // namespace karat
