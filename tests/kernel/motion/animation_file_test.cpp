// What is written as a GIF or a WebP is what a viewer shows.
#include <gmock/gmock.h>

#include <numeric>

#include "kernel/animation/animation.h"
#include "tests/kernel/motion/moments.h"
#include "tests/kernel/motion/playback.h"
#include "tests/support/random_decor.h"

namespace karat::test {
namespace {

using Format = AnimationStyle::Format;

Playback playEncoded(AnimationStyle style, const std::vector<Frame>& frames) {
  style.count = frames.size();
  std::string file;
  for (uint32_t i = 0; i < frames.size(); ++i) {
    const FrameView previous = frames[std::max(i, 1U) - 1].view();
    file += encodeAnimationFrame(style, i, frames[i].view(), i > 0 ? &previous : nullptr);
  }
  if (const auto piece = closingPiece(style, file.size()))
    file.replace(piece->offset, piece->bytes.size(), piece->bytes);
  Playback playback = play(file);
  EXPECT_EQ(playback.frames.size(), frames.size());
  return playback;
}

// The second and third are the same.
std::vector<Frame> momentsOf(const v1::Scene& scene) {
  std::vector<Frame> frames;
  for (const double time : {0.0, 0.3, 0.3, 0.4, 1.1}) frames.push_back(drawAt(scene, time));
  return frames;
}

TEST(AnimatedWebp, IsLosslessWithOrWithoutABackground) {
  for (uint64_t seed = 0; seed < 15; ++seed) {
    const std::vector<Frame> frames = momentsOf(randomDecorScene(seed));
    const Playback playback = playEncoded({Format::Webp}, frames);
    for (size_t i = 0; i < frames.size(); ++i)
      EXPECT_EQ(digest(playback.frames[i].view()), digest(frames[i].view()))
          << "seed " << seed << ", frame " << i;
  }
}

TEST(AnimatedGif, KeepsFewColoursExactlyAndLeavesNoTrail) {
  for (const char* background : {"#123456", ""}) {
    const std::vector<Frame> frames =
        momentsOf(sceneOf(61, 47, background, R"({"quads": {"centers": [9, 9, 20, 15], "radius": [7],
        "aa": [0], "color": ["red", "teal"]}, "animation": {"translate": [{"value": [0, 0]}, {"time": 1, "value": [33, 25]}]}})"));
    const Playback playback = playEncoded({.opaque = background[0] != 0}, frames);
    for (size_t i = 0; i < frames.size(); ++i)
      EXPECT_EQ(digest(playback.frames[i].view()), digest(frames[i].view()));
  }
}

TEST(AnimatedGif, KeepsFlatAreasExactAndGlowsClose) {
  const std::vector<Frame> frames =
      momentsOf(sceneOf(200, 120, "#0c0e16", R"({"halo": {"centers": [50, 60, 90, 50, 80, 80],
      "radius": [12], "color": ["cyan", "magenta", "gold"]}, "animation": {"translate": [{"value": [0, 0]}, {"time": 1, "value": [50, 0]}]}})"));
  const Playback playback = playEncoded({.opaque = true}, frames);
  for (size_t i = 0; i < frames.size(); ++i) {
    EXPECT_LE(worstDifference(playback.frames[i], frames[i]), 24);
    EXPECT_EQ(
        worstError(playback.frames[i],
                   [&](double x, double y) {
                     const Colour wanted = colourAt(frames[i], x, y);
                     return wanted == Colour{0x0c, 0x0e, 0x16, 255} ? std::optional(wanted) : std::nullopt;
                   }),
        0)
        << "frame " << i;
  }
}

TEST(AnimatedGif, TakesNoise) {
  Dice dice(1);
  std::vector<Frame> frames;
  for (uint8_t& byte : frames.emplace_back(Frame::allocate(300, 250)).pixels) byte = dice.word();
  for (size_t i = 3; i < frames[0].pixels.size(); i += 4) frames[0].pixels[i] = 255;
  EXPECT_LE(worstDifference(playEncoded({.opaque = true}, frames).frames[0], frames[0]), 48);
}

TEST(AnimatedFile, KeepsTimeAndCountsPlays) {
  std::vector<Frame> frames(30);
  for (Frame& frame : frames) frame = drawOnCpu(sceneOf(2, 2, "red", ""));
  for (const Format format : {Format::Gif, Format::Webp}) {
    for (const int plays : {0, 1, 3}) {
      const Playback playback = playEncoded({format, 0, 30, static_cast<uint32_t>(plays), true}, frames);
      EXPECT_EQ(playback.plays, plays);
      EXPECT_EQ(std::accumulate(playback.milliseconds.begin(), playback.milliseconds.end(), 0), 1000);
    }
  }
}

}  // namespace
}  // namespace karat::test
