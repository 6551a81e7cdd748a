// The fast PNG decoder against libspng, on seeded mutations. KARAT_FUZZ_ROUNDS asks for a longer run.
#include <gtest/gtest.h>

#include <cstdlib>
#include <random>

#include "kernel/base/error.h"
#include "tests/kernel/image/fixtures.h"

namespace karat::test {
namespace {

class PngMutator {
 public:
  explicit PngMutator(uint32_t seed) : random_(seed) {}

  // Most mutations go under the checksums, since those would catch anything above them.
  std::string next() {
    const bool rgb = below(2) == 0;
    const uint32_t side = below(200) == 0 ? 400 : 24;
    PngRecipe recipe = recipeFor(patchworkFrame(1 + below(side), 1 + below(side), random_(), rgb),
                                 rgb ? PngColourType::Rgb : PngColourType::Rgba);
    recipe.filters.resize(5);
    for (uint8_t& filter : recipe.filters) filter = below(5);
    recipe.chunkBytes = 1 + below(below(2) == 0 ? 40 : 100'000);
    std::string rows = filteredRows(recipe);

    const uint32_t layer = below(6);
    if (layer == 0) mutate(rows);
    std::string stream = zlibCompressed(rows, static_cast<int>(below(10)));
    if (layer == 1 || layer == 2) mutate(stream);
    if (layer == 3) (below(2) == 0 ? recipe.width : recipe.height) += below(5) - 2;
    if (layer == 4) recipe.chunks.push_back(oddChunk());
    std::string png = pngAround(recipe, stream);
    if (layer == 5) mutate(png);
    return png;
  }

 private:
  uint32_t below(size_t limit) { return random_() % limit; }

  void mutate(std::string& bytes) {
    for (uint32_t edits = below(4); edits > 0 && !bytes.empty(); --edits) {
      const size_t at = below(bytes.size());
      const uint32_t kind = below(8);
      if (kind == 0) bytes.erase(at, 1 + below(8));
      if (kind == 1) bytes.insert(at, 1 + below(8), static_cast<char>(random_()));
      if (kind >= 2) bytes[at] ^= static_cast<char>(1U << below(8));
    }
  }

  std::pair<std::string, std::string> oddChunk() {
    static const std::string icc = iccChunk(true, "wide");
    std::vector<std::pair<std::string, std::string>> chunks{{"tEXt", {'k', 0, 'v'}},
                                                            {"iTXt", {'k', 0, 0, 0, 0, 0, 'v'}},
                                                            {"gAMA", bigEndian(45'455)},
                                                            {"cICP", {1, 13, 0, 1}},
                                                            {"cHRM", std::string(32, 1)},
                                                            {"tRNS", std::string(6, 0)},
                                                            {"iCCP", icc},
                                                            {"IDAT", ""}};
    auto chunk = chunks[below(chunks.size())];
    mutate(chunk.second);
    return chunk;
  }

  std::mt19937 random_;
};

TEST(PngFuzz, WhatKaratDecodesLibspngDecodesAlike) {
  const char* asked = std::getenv("KARAT_FUZZ_ROUNDS");
  const int rounds = asked ? std::stoi(asked) : 3000;
  int accepted = 0;
  int stricter = 0;
  for (int seed = 0; seed < rounds; ++seed) {
    const std::string png = PngMutator(seed).next();
    const std::optional<std::string> reference = decodeWithLibspng(png);
    try {
      const std::string pixels = readAll(png);
      ASSERT_TRUE(reference == pixels) << "seed " << seed << (reference ? "" : ": libspng refuses it");
      ++accepted;
    } catch (const Error& error) {
      // libspng stops at the last row and skips bad ancillary chunks, so it passes some damage.
      if (reference) ++stricter;
    }
  }
  EXPECT_GT(accepted, rounds / 4);
  EXPECT_LT(accepted, rounds * 3 / 4);
  EXPECT_LT(stricter, rounds / 4);
}

}  // namespace
}  // namespace karat::test
