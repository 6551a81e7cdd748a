// Drawings beside pictures that other programs made of them.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cstdlib>

#include "kernel/base/file.h"
#include "kernel/image/encode.h"
#include "kernel/image/image.h"
#include "kernel/import/import.h"
#include "tests/kernel/svg/svg_pictures.h"
#include "tests/support/files.h"

namespace karat::test {
namespace {

// Each NAME.svg is drawn as wide as the NAME.png beside it. Returns how many there were.
int checkDrawingsIn(const std::filesystem::path& folder, bool verbose) {
  constexpr double kMostUnlikeShare = 0.002;
  int count = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    std::filesystem::path path = entry.path();
    if (path.extension() != ".svg") continue;
    ++count;
    const Frame expected = decodeRgba8(ImageSource::file(path.replace_extension(".png")));
    v1::View view;
    view.set_fit_width(expected.width);
    view.set_fit_height(2 * expected.height);
    Frame drawn;
    EXPECT_NO_THROW(drawn = drawOnCpu(importSceneFile(entry.path()), view));
    const double share = shareOfUnlikeBlocks(drawn, expected);
    if (share > kMostUnlikeShare) {
      const std::filesystem::path kept = testing::TempDir() / path.filename();
      if (drawn.width != 0) writeFile(kept, encodePng(drawn.view()));
      ADD_FAILURE() << 100 * share << "% of blocks differ: " << entry.path() << " was drawn as " << kept;
    }
    if (verbose) fmt::print("{:8.3f}% of blocks differ: {}\n", 100 * share, entry.path().string());
  }
  return count;
}

TEST(SvgSuite, EveryCaseMatchesItsPicture) {
  KARAT_SKIP_WITHOUT_DATA();
  EXPECT_GT(checkDrawingsIn(dataFolder() / "svg/suite", false), 300);
}

// tests/bench/svg.py fills such a folder with resvg's pictures.
TEST(SvgSuite, DrawingsMatchAPeersPictures) {
  const char* const folder = std::getenv("KARAT_SVG_PAIRS");
  if (!folder) GTEST_SKIP() << "KARAT_SVG_PAIRS is not set";
  EXPECT_GT(checkDrawingsIn(folder, true), 0);
}

}  // namespace
}  // namespace karat::test
