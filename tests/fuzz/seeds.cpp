// Writes the scenes that the fuzzers start from: small ones, which between them use every feature, each
// format of image and each kind of font.
#include <hb-subset.h>

#include <algorithm>

#include "kernel/base/error.h"
#include "kernel/base/file.h"
#include "kernel/message/read.h"
#include "kernel/message/write.h"
#include "kernel/text/font_store.h"
#include "tests/kernel/asset/image_files.h"
#include "tests/support/random_decor.h"
#include "tests/support/random_look.h"

namespace karat::test {
namespace {

constexpr size_t kMostSeedBytes = 16 << 10;

class SeedFolder {
 public:
  explicit SeedFolder(std::filesystem::path folder) : folder_(std::move(folder)) {
    std::filesystem::create_directories(folder_ / "binary");
    std::filesystem::create_directories(folder_ / "json");
  }

  void add(const v1::Scene& scene) {
    if (scene.ByteSizeLong() > kMostSeedBytes) return;
    writeFile(folder_ / "binary" / std::to_string(++count_), toBinary(scene));
    if (count_ % 4 == 0)
      writeFile(folder_ / "json" / std::to_string(count_), toJson(scene, ZeroValues::Omit));
  }

  // Each item by itself, with the assets that it names.
  void addItemsOf(const v1::Scene& scene) {
    for (const v1::Layer& layer : scene.layers()) {
      for (const v1::Item& item : layer.items()) {
        v1::Scene part = scene;
        part.clear_layers();
        *part.add_layers() = layer;
        part.mutable_layers(0)->clear_items();
        *part.mutable_layers(0)->add_items() = item;
        for (const auto& asset : scene.assets()) {
          if (toBinary(item).find(asset.first) == std::string::npos)
            part.mutable_assets()->erase(asset.first);
        }
        add(part);
      }
    }
  }

 private:
  std::filesystem::path folder_;
  int count_ = 0;
};

// Only the glyphs of the text, with the rules for shaping them.
std::string subsetOf(const DefaultFont& font, std::u32string_view text) {
  using Face = std::unique_ptr<hb_face_t, void (*)(hb_face_t*)>;
  using Blob = std::unique_ptr<hb_blob_t, void (*)(hb_blob_t*)>;
  const Blob file(hb_blob_create_from_file(font.path(false).c_str()), hb_blob_destroy);
  const Face whole(hb_face_create(file.get(), 0), hb_face_destroy);
  const std::unique_ptr<hb_subset_input_t, void (*)(hb_subset_input_t*)> wanted(
      hb_subset_input_create_or_fail(), hb_subset_input_destroy);
  for (const char32_t character : text) hb_set_add(hb_subset_input_unicode_set(wanted.get()), character);
  hb_subset_input_set_flags(wanted.get(), HB_SUBSET_FLAGS_NO_HINTING);
  const Face part(hb_subset_or_fail(whole.get(), wanted.get()), hb_face_destroy);
  if (!part) fail(ErrorCode::Fault, "cannot take a subset of the font {}", font.name);
  const Blob bytes(hb_face_reference_blob(part.get()), hb_blob_destroy);
  unsigned size = 0;
  const char* data = hb_blob_get_data(bytes.get(), &size);
  return {data, size};
}

v1::Scene sceneWithAsset(const std::string& items, const std::string& name, std::string bytes) {
  v1::Scene scene = sceneOf(70, 45, "", items);
  (*scene.mutable_assets())[name].set_data(std::move(bytes));
  // A seed that is refused would lead the fuzzer nowhere near its asset.
  drawOnCpu(scene);
  return scene;
}

void addAssetSeeds(SeedFolder& seeds) {
  for (const DefaultFont& font : kDefaultFonts) {
    const std::string bytes = subsetOf(font, U"Afié لا中😀");
    for (const char* look : {R"("size": 12, "width": 50)",
                             R"("size": 200, "bold": true, "halo": {"paint": {"color": "red"}})"}) {
      seeds.add(sceneWithAsset(
          fmt::format(
              R"({{"text": {{"text": "Afié لا中😀", "y": 30, "fill": {{"color": "blue"}}, "fonts": ["font"], {}}}}})",
              look),
          "font", bytes));
    }
  }
  const std::vector<FileExtras> extras{
      {}, {.exif = exifBlock(6)}, {.icc = displayP3Profile()}, {.progressive = true}, {.cmyk = true}};
  for (const AssetFormat format : {AssetFormat::Png, AssetFormat::Jpeg, AssetFormat::Webp}) {
    for (const FileExtras& extra : extras) {
      if (format != AssetFormat::Jpeg && (extra.progressive || extra.cmyk)) continue;
      seeds.add(sceneWithAsset(R"({"image": {"asset": "image", "rect": {"width": 9, "height": 7}}},
                                  {"path": {"ellipse": {"rx": 40}, "fill": {"image": {"asset": "image"}, "extend": "REFLECT"}}})",
                               "image",
                               imageFile(format, noiseFrame(19, 11, 1, format == AssetFormat::Jpeg), extra)));
    }
  }
}

void writeSeeds(const std::filesystem::path& scenes, const std::filesystem::path& folder) {
  SeedFolder seeds(folder);
  addAssetSeeds(seeds);
  for (uint64_t seed = 0; seed < 12; ++seed) {
    for (v1::Scene scene : {randomScene(seed), randomOverlayScene(seed), randomDecorScene(seed)}) {
      if (seed % 2 == 1) giveRandomLook(scene, seed);
      seeds.add(scene);
    }
  }
  for (const auto& entry : std::filesystem::directory_iterator(scenes)) {
    if (isMessageFile(entry.path())) seeds.addItemsOf(loadScene(entry.path()));
  }
}

}  // namespace
}  // namespace karat::test

int main(int argc, char** argv) try {
  if (argc != 3) karat::fail(karat::ErrorCode::BadInput, "usage: fuzz_seeds SCENE_FOLDER OUT_FOLDER");
  karat::test::writeSeeds(argv[1], argv[2]);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
