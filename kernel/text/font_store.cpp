#include "kernel/text/font_store.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <list>

#include "kernel/base/error.h"
#include "kernel/base/prefix.h"

namespace karat {
namespace {

constexpr size_t kMostKeptFonts = 256;

std::atomic<size_t> mostKeptFontBytes = kMostKeptFontBytes;

class KeptFonts {
 public:
  // Opening reads only a few tables, so it may hold the lock. A mapped file weighs nothing, because the
  // system takes its pages back when it needs them.
  template <typename Open>
  std::shared_ptr<const Font> get(const std::string& key, bool mapped, Open open) {
    const std::lock_guard lock(mutex_);
    const auto known = std::ranges::find(entries_, key, &Entry::key);
    if (known == entries_.end()) {
      entries_.push_front({key, open()});
      if (mapped) entries_.front().weightless = entries_.front().font->heldBytes();
    } else {
      entries_.splice(entries_.begin(), entries_, known);
    }
    std::shared_ptr<const Font> font = entries_.front().font;
    // Fonts grow as their glyphs are read, so every call weighs them again.
    size_t bytes = 0;
    for (auto entry = entries_.begin(); entry != entries_.end();) {
      const size_t held = entry->font->heldBytes() - entry->weightless;
      const bool fits = bytes + held <= mostKeptFontBytes;
      bytes += fits ? held : 0;
      entry = fits ? std::next(entry) : entries_.erase(entry);
    }
    if (entries_.size() > kMostKeptFonts) entries_.pop_back();
    return font;
  }

 private:
  struct Entry {
    std::string key;
    std::shared_ptr<const Font> font;
    size_t weightless = 0;
  };

  std::mutex mutex_;
  std::list<Entry> entries_;  // the most recently used first
};

KeptFonts& keptFonts() {
  static auto& fonts = *new KeptFonts;  // freeing them would only slow the exit
  return fonts;
}

std::shared_ptr<const Font> mapFont(const std::filesystem::path& path, std::string_view package) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  struct stat status {};
  void* memory = MAP_FAILED;
  if (descriptor >= 0 && fstat(descriptor, &status) == 0) {
    memory =
        status.st_size == 0 ? nullptr : mmap(nullptr, status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  }
  const int reason = errno;
  if (descriptor >= 0) close(descriptor);
  if (memory == MAP_FAILED) {
    fail(ErrorCode::Fault, "cannot be read from {} ({}); it comes with the package {}", path.string(),
         std::strerror(reason), package);
  }
  const auto size = static_cast<size_t>(status.st_size);
  const std::shared_ptr<void> mapping(memory, [size](void* start) { munmap(start, size); });
  return std::make_shared<Font>(std::string_view(static_cast<const char*>(memory), size), mapping);
}

std::filesystem::path fontsBesideProgram() {
  std::error_code ignored;
  const std::filesystem::path folder = installPrefix() / "share/karat/fonts";
  return std::filesystem::is_directory(folder, ignored) ? folder : "";
}

}  // namespace

std::filesystem::path DefaultFont::path(bool bold) const {
  if (const char* chosen = std::getenv("KARAT_FONTS"); chosen && *chosen) {
    return std::filesystem::path(chosen) / file(bold);
  }
  static const std::filesystem::path beside = fontsBesideProgram();
  return (beside.empty() ? std::filesystem::path("/usr/share/fonts") / folder : beside) / file(bold);
}

void limitKeptFonts(size_t bytes) { mostKeptFontBytes = bytes; }

std::shared_ptr<const Font> openDefaultFont(const DefaultFont& font, bool bold) {
  const std::filesystem::path path = font.path(bold);
  return keptFonts().get(path.string(), true, [&] { return mapFont(path, font.package); });
}

std::shared_ptr<const Font> openFont(std::string_view bytes, const std::string& sha256) {
  return keptFonts().get(sha256, false, [&] {
    const auto copy = std::make_shared<const std::string>(bytes);
    return std::make_shared<const Font>(*copy, copy);
  });
}

}  // namespace karat
