// What shapes refer to by address: coverage, paints and images. Many threads write to it while a scene is
// lowered, each into pages of its own, so nothing is moved or renumbered afterwards.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "kernel/draw/frame.h"
#include "kernel/pixel/shape.h"

namespace karat {

// An address counts these.
inline constexpr size_t kSideUnit = 16;
inline constexpr size_t kMostSideBytes = size_t{1} << 30;

inline float addressAsFloat(uint32_t address) { return std::bit_cast<float>(address | kAddressMarker); }
inline uint32_t addressIn(float field) { return std::bit_cast<uint32_t>(field) - kAddressMarker; }

struct SideSpace {
  uint32_t address = 0;
  uint8_t* bytes = nullptr;
};

class SideStore {
 public:
  static constexpr size_t kPageBytes = size_t{64} << 10;

  // A stretch of addresses that is contiguous in memory too.
  struct Extent {
    uint32_t address;
    std::span<const uint8_t> bytes;
  };

  // These two may be called from any thread. They refuse to pass kMostSideBytes.
  SideSpace addPages(size_t count);
  // Keeps the image alive, without copying it. The same image always gets the same address.
  uint32_t addImage(const std::shared_ptr<const Frame>& image);

  // These are for when writing is over.
  const uint8_t* at(uint32_t address) const {
    return pages_[address / kUnitsPerPage] + address % kUnitsPerPage * kSideUnit;
  }
  template <typename T>
  const T* as(uint32_t address) const {
    return reinterpret_cast<const T*>(at(address));
  }
  const std::vector<Extent>& extents() const { return extents_; }
  size_t spannedBytes() const { return pages_.size() * kPageBytes; }

 private:
  static constexpr uint32_t kUnitsPerPage = kPageBytes / kSideUnit;

  uint32_t append(std::span<const uint8_t> bytes);

  std::mutex mutex_;
  std::vector<const uint8_t*> pages_;
  std::vector<Extent> extents_;
  std::vector<Buffer<uint8_t>> owned_;
  std::map<std::shared_ptr<const Frame>, uint32_t> images_;
};

// One thread's way into a store.
class SideWriter {
 public:
  explicit SideWriter(SideStore& store) : store_(store) {}

  // The bytes that the next take() of at most this many will give.
  uint8_t* peek(size_t bytes) {
    if (bytes > room_) {
      const size_t pages = (bytes + SideStore::kPageBytes - 1) / SideStore::kPageBytes;
      next_ = store_.addPages(pages);
      room_ = pages * SideStore::kPageBytes;
    }
    return next_.bytes;
  }

  // Uninitialised, contiguous and aligned to kSideUnit.
  SideSpace take(size_t bytes) {
    bytes = (bytes + kSideUnit - 1) / kSideUnit * kSideUnit;
    peek(bytes);
    const SideSpace taken = next_;
    next_ = {static_cast<uint32_t>(taken.address + bytes / kSideUnit), taken.bytes + bytes};
    room_ -= bytes;
    return taken;
  }

  // Returns the address.
  template <typename T>
  uint32_t write(std::span<const T> records) {
    const SideSpace space = take(records.size_bytes());
    std::memcpy(space.bytes, records.data(), records.size_bytes());
    return space.address;
  }

  SideStore& store() { return store_; }

 private:
  SideStore& store_;
  SideSpace next_;
  size_t room_ = 0;
};

}  // namespace karat
