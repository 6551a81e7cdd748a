// A scene's fonts and images while it is lowered once, and a record of which of them shaped the pixels.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <string_view>

#include "kernel/asset/decode.h"

namespace karat {

namespace v1 {
class Asset;
class Provenance;
class Scene;
}  // namespace v1

class AssetCache;

// For the decoded and the minified copies of one scene together.
inline constexpr uint64_t kMostSceneImageBytes = uint64_t{2} << 30;

// An asset as errors name it: assets["logo"].
std::string assetPath(std::string_view name);

// Any thread may call any method but startAfresh(). `field` is the field that holds an asset's name, and
// errors start with it. Nothing is hashed or decoded until it is needed, and then only once.
class SceneAssets {
 public:
  // Borrows the scene. A server passes its cache, which keeps the assets that came as bytes and supplies
  // those that came as hashes. Hashes that it lacks are a MissingAsset error, which lists them all.
  explicit SceneAssets(const v1::Scene& scene, AssetCache* cache = nullptr);
  ~SceneAssets();

  bool contains(std::string_view name) const { return assets_.contains(name); }
  // These last as long as this object.
  std::string_view bytes(std::string_view field, std::string_view name) const;
  const std::string& sha256(std::string_view field, std::string_view name);

  // Upright by its EXIF orientation, from the header alone.
  ImageSize imageSize(std::string_view field, std::string_view name);
  // Straight sRGB RGBA8, upright. Each halving rounds the sides up, and makes a large JPEG cheaper to decode.
  std::shared_ptr<const Frame> image(std::string_view field, std::string_view name, int halvings = 0);
  // The same for a picture inside a font. It is known by its address, so the bytes must outlive this object.
  std::shared_ptr<const Frame> embeddedImage(std::string_view bytes);

  // Any straight RGBA8 image, filtered down to this size. A side is kept from 1 to the image's own.
  std::shared_ptr<const Frame> minified(const std::shared_ptr<const Frame>& image, uint32_t width,
                                        uint32_t height);

  // What make() returned, or threw, the first time that this key was given: for work that items share, such
  // as opening a font. make() returns a std::shared_ptr, and may ask for other keys.
  template <typename Make>
  auto once(const std::string& key, Make make) {
    using Result = typename decltype(make())::element_type;
    return std::static_pointer_cast<Result>(std::const_pointer_cast<void>(remembered(key, make)));
  }

  // Repeats are dropped.
  void recordFont(std::string_view name, std::string_view sha256);
  void recordMissingGlyph(char32_t codePoint);
  void recordWarning(std::string warning);
  void recordLibrary(std::string_view name, std::string_view version);
  // Sorted, so it does not depend on which thread came first.
  v1::Provenance provenance() const;

  // Forgets all work and stops using the cache's decoded images, so that a timed run reuses nothing.
  void startAfresh();
  bool afresh() const { return afresh_; }

 private:
  struct Asset {
    const v1::Asset* source = nullptr;
    std::shared_ptr<const std::string> held;  // unless the scene has the bytes
    std::string sha256;                       // only with a cache
  };
  struct Slot;

  const Asset& find(std::string_view field, std::string_view name) const;
  std::shared_ptr<const void> remembered(std::string key,
                                         const std::function<std::shared_ptr<const void>()>& make);
  std::shared_ptr<const Frame> adopt(const std::shared_ptr<const DecodedImage>& image);
  void reserve(ImageSize size);

  const v1::Scene& scene_;
  AssetCache* cache_;
  bool afresh_ = false;
  std::map<std::string_view, Asset> assets_;
  std::atomic<uint64_t> imageBytes_ = 0;

  mutable std::mutex mutex_;  // for the rest
  std::map<std::string, std::unique_ptr<Slot>> slots_;
  std::set<std::pair<std::string, std::string>> fonts_;
  std::set<char32_t> missingGlyphs_;
  std::set<std::string> warnings_;
  std::map<std::string, std::string, std::less<>> libraries_;
};

}  // namespace karat
