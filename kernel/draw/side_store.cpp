#include "kernel/draw/side_store.h"

#include "kernel/base/error.h"

namespace karat {

SideSpace SideStore::addPages(size_t count) {
  const std::lock_guard lock(mutex_);
  Buffer<uint8_t>& pages = owned_.emplace_back(count * kPageBytes);
  return {append({pages.data(), pages.size()}), pages.data()};
}

uint32_t SideStore::addImage(const std::shared_ptr<const Frame>& image) {
  const std::lock_guard lock(mutex_);
  if (const auto known = images_.find(image); known != images_.end()) return known->second;
  return images_[image] = append({image->pixels.data(), image->pixels.size()});
}

uint32_t SideStore::append(std::span<const uint8_t> bytes) {
  if (spannedBytes() + bytes.size() > kMostSideBytes) {
    fail(ErrorCode::OverLimit, ": takes the scene's edges, paints and images over the limit of {} MiB",
         kMostSideBytes >> 20);
  }
  const auto address = static_cast<uint32_t>(pages_.size() * kUnitsPerPage);
  for (size_t offset = 0; offset < bytes.size(); offset += kPageBytes) pages_.push_back(&bytes[offset]);
  extents_.push_back({address, bytes});
  return address;
}

}  // namespace karat
