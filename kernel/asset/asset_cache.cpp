#include "kernel/asset/asset_cache.h"

#include <fmt/core.h>

#include "kernel/asset/decode.h"
#include "kernel/asset/sha256.h"

namespace karat {
namespace {

// An entry's key and bookkeeping, so that a flood of tiny assets is bounded too.
constexpr size_t kBytesPerEntry = 512;

std::string imageKey(const std::string& sha256, int halvings) {
  return fmt::format("{}/{}", sha256, halvings);
}

}  // namespace

std::string AssetCache::addFile(std::string_view bytes) {
  std::string sha256 = sha256Of(bytes);
  if (bytes.size() + kBytesPerEntry <= mostBytes_ && !find(files_, sha256)) {
    add(files_, {sha256, std::make_shared<const std::string>(bytes), bytes.size() + kBytesPerEntry});
  }
  return sha256;
}

std::shared_ptr<const std::string> AssetCache::findFile(const std::string& sha256) {
  return std::static_pointer_cast<const std::string>(find(files_, sha256));
}

void AssetCache::addImage(const std::string& sha256, int halvings,
                          const std::shared_ptr<const DecodedImage>& image) {
  add(images_,
      {imageKey(sha256, halvings), image, recycledCapacity(image->frame.pixels.size()) + kBytesPerEntry});
}

std::shared_ptr<const DecodedImage> AssetCache::findImage(const std::string& sha256, int halvings) {
  return std::static_pointer_cast<const DecodedImage>(find(images_, imageKey(sha256, halvings)));
}

size_t AssetCache::heldBytes() const {
  const std::lock_guard lock(mutex_);
  return files_.bytes + images_.bytes;
}

std::shared_ptr<const void> AssetCache::find(Shelf& shelf, const std::string& key) {
  const std::lock_guard lock(mutex_);
  const auto found = shelf.index.find(key);
  if (found == shelf.index.end()) return nullptr;
  shelf.entries.splice(shelf.entries.begin(), shelf.entries, found->second);
  return found->second->value;
}

void AssetCache::add(Shelf& shelf, Entry entry) {
  std::list<Entry> evicted;  // freed after the lock is released
  const std::lock_guard lock(mutex_);
  const size_t room = mostBytes_ - (&shelf == &images_ ? files_.bytes : 0);
  if (entry.bytes > room || shelf.index.contains(entry.key)) return;
  shelf.bytes += entry.bytes;
  shelf.entries.push_front(std::move(entry));
  shelf.index.emplace(shelf.entries.front().key, shelf.entries.begin());

  while (files_.bytes + images_.bytes > mostBytes_) {
    Shelf& giver = images_.entries.empty() ? files_ : images_;
    giver.bytes -= giver.entries.back().bytes;
    giver.index.erase(giver.entries.back().key);
    evicted.splice(evicted.end(), giver.entries, std::prev(giver.entries.end()));
  }
}

}  // namespace karat
