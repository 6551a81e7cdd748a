// A server's memory of the assets that it was sent, and of the images decoded from them.
#pragma once

#include <cstddef>
#include <list>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <unordered_map>

namespace karat {

struct DecodedImage;

// Files and decoded images share one bound. Images go first, since only a client can replace a file, and
// among each kind the least recently used. Whoever holds a result keeps it alive. Any thread may call any
// method.
class AssetCache {
 public:
  explicit AssetCache(size_t mostBytes) : mostBytes_(mostBytes) {}

  // Copies the bytes unless it has them, and returns their SHA-256. The cache alone computes its keys, so no
  // request can put other bytes behind a hash.
  std::string addFile(std::string_view bytes);
  // Null if it is not held.
  std::shared_ptr<const std::string> findFile(const std::string& sha256);

  void addImage(const std::string& sha256, int halvings, const std::shared_ptr<const DecodedImage>& image);
  std::shared_ptr<const DecodedImage> findImage(const std::string& sha256, int halvings);

  size_t mostBytes() const { return mostBytes_; }
  size_t heldBytes() const;

 private:
  struct Entry {
    std::string key;
    std::shared_ptr<const void> value;
    size_t bytes;
  };
  struct Shelf {
    std::list<Entry> entries;  // most recently used first
    std::unordered_map<std::string_view, std::list<Entry>::iterator> index;
    size_t bytes = 0;
  };

  std::shared_ptr<const void> find(Shelf& shelf, const std::string& key);
  void add(Shelf& shelf, Entry entry);

  const size_t mostBytes_;
  mutable std::mutex mutex_;
  Shelf files_;
  Shelf images_;
};

}  // namespace karat
