#include "kernel/asset/scene_assets.h"

#include <fmt/format.h>

#include <algorithm>
#include <exception>
#include <vector>

#include "karat/v1/provenance.pb.h"
#include "karat/v1/scene.pb.h"
#include "kernel/asset/asset_cache.h"
#include "kernel/asset/minify.h"
#include "kernel/asset/sha256.h"
#include "kernel/base/error.h"
#include "kernel/base/printable.h"

namespace karat {
namespace {

std::string checkedHash(std::string_view name, std::string digits) {
  if (digits.size() != 64 || digits.find_first_not_of("0123456789abcdefABCDEF") != std::string::npos) {
    fail(ErrorCode::BadInput, "{}.sha256: must be 64 hexadecimal digits", assetPath(name));
  }
  for (char& digit : digits) digit |= 0x20;  // lower case
  return digits;
}

// Runs `read`, and says in its errors which field names which asset.
template <typename Read>
auto aboutAsset(std::string_view field, std::string_view name, Read read) {
  try {
    return read();
  } catch (const Error& error) {
    if (error.what()[0] == ':') throw;
    throw error.within(fmt::format("{}: \"{}\"", field, printable(name)));
  }
}

}  // namespace

std::string assetPath(std::string_view name) { return fmt::format("assets[\"{}\"]", printable(name)); }

struct SceneAssets::Slot {
  std::mutex mutex;
  bool made = false;
  std::shared_ptr<const void> value;
  std::exception_ptr failure;
};

SceneAssets::SceneAssets(const v1::Scene& scene, AssetCache* cache) : scene_(scene), cache_(cache) {
  // In order of name, so that the first error is always the same one.
  for (const auto& [name, source] : scene.assets()) assets_.emplace(name, Asset{.source = &source});

  // Hashes are looked up first, before this scene's own bytes can push them out of the cache.
  for (auto& [name, asset] : assets_) {
    if (asset.source->has_file()) {
      fail(ErrorCode::BadInput, "{}.file: a server opens no files; send the asset's data or sha256",
           assetPath(name));
    }
    if (asset.source->has_data()) continue;
    if (!asset.source->has_sha256()) {
      fail(ErrorCode::BadInput, "{}: is empty; give it a file, data or a sha256", assetPath(name));
    }
    asset.sha256 = checkedHash(name, asset.source->sha256());
    if (!cache) {
      fail(ErrorCode::BadInput, "{}.sha256: only a server holds assets by hash; give a file or data",
           assetPath(name));
    }
    asset.held = cache->findFile(asset.sha256);
  }

  // A hash may also stand for bytes that this scene brings under another name.
  std::map<std::string_view, const v1::Asset*> brought;
  for (auto& [name, asset] : assets_) {
    if (!cache || !asset.source->has_data()) continue;
    asset.sha256 = cache->addFile(asset.source->data());
    brought.emplace(asset.sha256, asset.source);
  }
  std::set<std::string_view> missing;
  for (auto& [name, asset] : assets_) {
    if (asset.held || asset.source->has_data()) continue;
    if (const auto twin = brought.find(asset.sha256); twin != brought.end()) {
      asset.source = twin->second;
    } else {
      missing.insert(asset.sha256);
    }
  }
  if (!missing.empty()) {
    fail(ErrorCode::MissingAsset, "assets: the server does not hold {} of them; send the data of {}",
         missing.size(), fmt::join(missing, ", "));
  }
}

SceneAssets::~SceneAssets() = default;

const SceneAssets::Asset& SceneAssets::find(std::string_view field, std::string_view name) const {
  const auto found = assets_.find(name);
  if (found != assets_.end()) return found->second;
  if (name.empty()) fail(ErrorCode::BadInput, "{}: is required, and names one of the scene's assets", field);
  fail(ErrorCode::BadInput, "{}: \"{}\" is not among the scene's assets", field, printable(name));
}

std::string_view SceneAssets::bytes(std::string_view field, std::string_view name) const {
  const Asset& asset = find(field, name);
  return asset.held ? *asset.held : asset.source->data();
}

const std::string& SceneAssets::sha256(std::string_view field, std::string_view name) {
  const Asset& asset = find(field, name);
  if (!asset.sha256.empty()) return asset.sha256;
  return *once(fmt::format("sha256 {}", name),
               [&] { return std::make_shared<std::string>(sha256Of(asset.source->data())); });
}

ImageSize SceneAssets::imageSize(std::string_view field, std::string_view name) {
  const std::string_view file = bytes(field, name);
  return *aboutAsset(field, name, [&] {
    return once(fmt::format("size {}", name),
                [&] { return std::make_shared<ImageSize>(measureAssetImage(file)); });
  });
}

std::shared_ptr<const Frame> SceneAssets::image(std::string_view field, std::string_view name, int halvings) {
  const ImageSize size = imageSize(field, name).halved(halvings);
  const std::string& hash = find(field, name).sha256;
  return aboutAsset(field, name, [&] {
    return once(fmt::format("image {} {}", halvings, name), [&] {
      reserve(size);
      std::shared_ptr<const DecodedImage> decoded = cache_ ? cache_->findImage(hash, halvings) : nullptr;
      if (!decoded) {
        decoded = std::make_shared<DecodedImage>(decodeAssetImage(bytes(field, name), halvings));
        if (cache_) cache_->addImage(hash, halvings, decoded);
      }
      return adopt(decoded);
    });
  });
}

std::shared_ptr<const Frame> SceneAssets::embeddedImage(std::string_view bytes) {
  return once(fmt::format("embedded {} {}", fmt::ptr(bytes.data()), bytes.size()), [&] {
    reserve(measureAssetImage(bytes));
    return adopt(std::make_shared<DecodedImage>(decodeAssetImage(bytes)));
  });
}

std::shared_ptr<const Frame> SceneAssets::minified(const std::shared_ptr<const Frame>& image, uint32_t width,
                                                   uint32_t height) {
  const ImageSize whole{image->width, image->height};
  const ImageSize size{std::clamp(width, 1U, whole.width), std::clamp(height, 1U, whole.height)};
  if (size == whole) return image;

  // Holding the original keeps its address from being reused while it is part of a key.
  struct Copy {
    std::shared_ptr<const Frame> original;
    Frame frame;
  };
  const auto filtered = [this](const std::shared_ptr<const Frame>& from, ImageSize to) {
    const auto copy = once(fmt::format("minified {} {} {}", fmt::ptr(from.get()), to.width, to.height), [&] {
      reserve(to);
      return std::make_shared<Copy>(Copy{from, minify(from->view(), to.width, to.height)});
    });
    return std::shared_ptr<const Frame>(copy, &copy->frame);
  };
  // Small copies come from a shared larger one, so that each further size costs in proportion to itself.
  const int halvings = harmlessHalvings(whole, size);
  return filtered(halvings < 2 ? image : filtered(image, whole.halved(halvings)), size);
}

std::shared_ptr<const void> SceneAssets::remembered(
    std::string key, const std::function<std::shared_ptr<const void>()>& make) {
  Slot* slot = nullptr;
  {
    const std::lock_guard lock(mutex_);
    std::unique_ptr<Slot>& entry = slots_[std::move(key)];
    if (!entry) entry = std::make_unique<Slot>();
    slot = entry.get();
  }
  const std::lock_guard lock(slot->mutex);
  if (!std::exchange(slot->made, true)) {
    try {
      slot->value = make();
    } catch (...) {
      slot->failure = std::current_exception();
    }
  }
  if (slot->failure) std::rethrow_exception(slot->failure);
  return slot->value;
}

std::shared_ptr<const Frame> SceneAssets::adopt(const std::shared_ptr<const DecodedImage>& image) {
  for (const auto& [library, version] : image->libraries) recordLibrary(library, version);
  return {image, &image->frame};
}

void SceneAssets::reserve(ImageSize size) {
  if ((imageBytes_ += uint64_t{4} * size.width * size.height) > kMostSceneImageBytes) {
    fail(ErrorCode::OverLimit, ": the scene's decoded images are over the limit of {} GiB",
         kMostSceneImageBytes >> 30);
  }
}

void SceneAssets::recordFont(std::string_view name, std::string_view sha256) {
  const std::lock_guard lock(mutex_);
  fonts_.emplace(name, sha256);
}

void SceneAssets::recordMissingGlyph(char32_t codePoint) {
  const std::lock_guard lock(mutex_);
  missingGlyphs_.insert(codePoint);
}

void SceneAssets::recordWarning(std::string warning) {
  const std::lock_guard lock(mutex_);
  warnings_.insert(std::move(warning));
}

void SceneAssets::recordLibrary(std::string_view name, std::string_view version) {
  const std::lock_guard lock(mutex_);
  if (!libraries_.contains(name)) libraries_.emplace(name, version);
}

v1::Provenance SceneAssets::provenance() const {
  const std::lock_guard lock(mutex_);
  v1::Provenance result;
  for (const auto& [name, hash] : fonts_) {
    v1::Provenance::Font& font = *result.add_fonts();
    font.set_name(name);
    font.set_sha256(hash);
  }
  for (const uint32_t codePoint : missingGlyphs_)
    result.add_missing_glyphs(fmt::format("U+{:04X}", codePoint));
  *result.mutable_warnings() = scene_.warnings();
  for (const std::string& warning : warnings_) result.add_warnings(warning);
  result.mutable_libraries()->insert(libraries_.begin(), libraries_.end());
  return result;
}

void SceneAssets::startAfresh() {
  cache_ = nullptr;
  afresh_ = true;
  slots_.clear();
  imageBytes_ = 0;
}

}  // namespace karat
