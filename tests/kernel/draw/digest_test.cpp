#include "kernel/draw/digest.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>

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

}  // namespace
}  // namespace karat
