// A scene's assets, the server's cache behind them, and the record of what was used.
#include "kernel/asset/scene_assets.h"

#include <set>

#include "karat/v1/provenance.pb.h"
#include "karat/v1/scene.pb.h"
#include "kernel/asset/asset_cache.h"
#include "kernel/asset/sha256.h"
#include "kernel/base/parallel.h"
#include "tests/kernel/asset/image_files.h"
#include "tests/support/errors.h"

namespace karat::test {
namespace {

using testing::ElementsAre;

// The example of FIPS 180.
constexpr const char* kHashOfAbc = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";

v1::Asset& assetOf(v1::Scene& scene, const std::string& name) { return (*scene.mutable_assets())[name]; }

TEST(SceneAssets, LendsTheScenesOwnBytes) {
  v1::Scene scene;
  assetOf(scene, "font").set_data("abc");
  SceneAssets assets(scene);
  EXPECT_EQ(assets.bytes("fonts[0]", "font").data(), assetOf(scene, "font").data().data());
  EXPECT_EQ(assets.sha256("fonts[0]", "font"), kHashOfAbc);
  EXPECT_THAT([&] { assets.bytes("fonts[1]", "fnot"); },
              FailsWith(ErrorCode::BadInput, "fonts[1]: \"fnot\" is not"));
  EXPECT_THAT([&] { assets.image("asset", "font"); },
              FailsWith(ErrorCode::BadInput, "asset: \"font\": not a PNG"));
  EXPECT_EQ(assets.provenance().ByteSizeLong(), 0U);
}

TEST(SceneAssets, RefusesSourcesThatItCannotUse) {
  v1::Scene scene;
  AssetCache cache(1 << 20);
  const auto open = [&] { SceneAssets(scene, &cache); };
  v1::Asset& asset = assetOf(scene, "a");
  EXPECT_THAT(open, FailsWith(ErrorCode::BadInput, "assets[\"a\"]: is empty"));
  asset.set_file("a.png");
  EXPECT_THAT(open, FailsWith(ErrorCode::BadInput, "assets[\"a\"].file: a server opens no files"));
  asset.set_sha256("abc");
  EXPECT_THAT(open, FailsWith(ErrorCode::BadInput, "assets[\"a\"].sha256: must be 64"));
  asset.set_sha256(kHashOfAbc);
  EXPECT_THAT(open, FailsWith(ErrorCode::MissingAsset, kHashOfAbc));
  EXPECT_THAT([&] { SceneAssets{scene}; }, FailsWith(ErrorCode::BadInput, "only a server"));
}

TEST(SceneAssets, ManyThreadsShareOneDecodedAndOneMinifiedCopy) {
  v1::Scene scene;
  assetOf(scene, "photo").set_data(imageFile(AssetFormat::Jpeg, quadrantsFrame(640, 480)));
  SceneAssets assets(scene);
  std::vector<std::shared_ptr<const Frame>> copies(64);
  Workers(4).run([&] {
    parallelFor(copies.size(), 1, [&](size_t begin, size_t end) {
      for (size_t i = begin; i < end; ++i)
        copies[i] = assets.minified(assets.image("asset", "photo"), 20 + i % 2, 15);
    });
  });
  EXPECT_EQ(std::set(copies.begin(), copies.end()).size(), 2U);
  EXPECT_EQ(copies[1]->width, 21U);
  EXPECT_EQ(cornerColours(*copies[1]), "RGBW");
  EXPECT_EQ(assets.minified(copies[0], 99, 99), copies[0]);

  assets.startAfresh();
  EXPECT_NE(assets.minified(assets.image("asset", "photo"), 20, 15), copies[0]);
}

TEST(SceneAssets, RefusesMoreDecodedImagesThanTheLimit) {
  // Images are counted before they are decoded, so headers alone reach the limit.
  std::string vast = imageFile(AssetFormat::Jpeg, quadrantsFrame(16, 16));
  vast.replace(vast.find("\xff\xc0") + 5, 4, "\x3a\x98\x3a\x98");
  v1::Scene scene;
  for (const char* name : {"a", "b", "c"}) assetOf(scene, name).set_data(vast);
  SceneAssets assets(scene);
  EXPECT_THAT([&] { assets.image("asset", "a"); }, FailsWith(ErrorCode::BadInput, "damaged"));
  EXPECT_THAT([&] { assets.image("asset", "b"); }, FailsWith(ErrorCode::BadInput, "damaged"));
  EXPECT_THAT([&] { assets.image("asset", "c"); }, FailsWith(ErrorCode::OverLimit, "2 GiB"));
}

TEST(SceneAssets, ProvenanceIsSortedAndHasNoRepeats) {
  const v1::Scene scene;
  SceneAssets assets(scene);
  for (const char* name : {"serif", "mono", "serif"}) assets.recordFont(name, kHashOfAbc);
  for (const char32_t glyph : {0x1f9ff, 0xe01, 0x1f9ff}) assets.recordMissingGlyph(glyph);
  const v1::Provenance provenance = assets.provenance();
  ASSERT_EQ(provenance.fonts_size(), 2);
  EXPECT_EQ(provenance.fonts(0).name(), "mono");
  EXPECT_THAT(provenance.missing_glyphs(), ElementsAre("U+0E01", "U+1F9FF"));
}

TEST(AssetCache, ServesBytesAndDecodedImagesByHash) {
  const std::string file = imageFile(AssetFormat::Webp, quadrantsFrame(30, 20));
  AssetCache cache(1 << 20);
  v1::Scene withBytes;
  assetOf(withBytes, "one name").set_data(file);
  const auto first = SceneAssets(withBytes, &cache).image("asset", "one name");

  v1::Scene withHash;
  std::string hash = sha256Of(file);
  for (char& digit : hash) digit = static_cast<char>(std::toupper(digit));
  assetOf(withHash, "another").set_sha256(hash);
  SceneAssets assets(withHash, &cache);
  EXPECT_EQ(assets.image("asset", "another"), first);
  EXPECT_EQ(assets.sha256("asset", "another"), sha256Of(file));
  EXPECT_TRUE(assets.provenance().libraries().contains("libwebp")) << "though nothing was decoded";
}

TEST(AssetCache, DropsImagesFirstAndThenTheLeastRecentlyUsed) {
  AssetCache cache(100'000);
  const std::string a = cache.addFile(std::string(30'000, 'a'));
  const std::string b = cache.addFile(std::string(30'000, 'b'));
  const auto image = std::make_shared<DecodedImage>(DecodedImage{Frame::allocate(100, 75)});
  cache.addImage(a, 0, image);
  EXPECT_EQ(cache.findImage(a, 0), image);
  EXPECT_FALSE(cache.findImage(a, 1));

  const std::string c = cache.addFile(std::string(30'000, 'c'));
  EXPECT_FALSE(cache.findImage(a, 0));
  cache.addImage(a, 0, image);
  const auto held = cache.findFile(b);
  EXPECT_TRUE(held && cache.findFile(a) && cache.findFile(c)) << "an image pushes no file out";

  cache.addFile(std::string(30'000, 'd'));
  EXPECT_FALSE(cache.findFile(cache.addFile(std::string(200'000, 'e'))));
  EXPECT_FALSE(cache.findFile(b));
  EXPECT_TRUE(cache.findFile(a) && cache.findFile(c));
  EXPECT_EQ(*held, std::string(30'000, 'b'));

  for (int i = 0; i < 10'000; ++i) cache.addFile(std::to_string(i));
  EXPECT_LE(cache.heldBytes(), cache.mostBytes());
  EXPECT_FALSE(cache.findFile(sha256Of("0")));
}

TEST(AssetCache, OfNoSizeStillServesASceneThatBringsItsBytes) {
  AssetCache cache(0);
  v1::Scene scene;
  assetOf(scene, "alias").set_sha256(kHashOfAbc);
  assetOf(scene, "font").set_data("abc");
  EXPECT_EQ(SceneAssets(scene, &cache).bytes("font", "alias"), "abc");
  EXPECT_EQ(cache.heldBytes(), 0U);
}

}  // namespace
}  // namespace karat::test
