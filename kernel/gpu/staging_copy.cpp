#include "kernel/gpu/staging_copy.h"

#include <hwy/cache_control.h>

#include <algorithm>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernel/gpu/staging_copy.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace karat::HWY_NAMESPACE {

// `to` and `bytes` are whole cache lines.
void streamLines(uint8_t* to, const uint8_t* from, size_t bytes) {
  namespace hn = hwy::HWY_NAMESPACE;
  const hn::ScalableTag<uint8_t> tag;
  for (size_t at = 0; at < bytes; at += hn::Lanes(tag)) hn::Stream(hn::LoadU(tag, from + at), tag, to + at);
  hwy::FlushStream();
}

}  // namespace karat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace karat {

HWY_EXPORT(streamLines);

void copyToStaging(uint8_t* to, const void* from, size_t bytes) {
  constexpr size_t kLine = 64;
  const auto* source = static_cast<const uint8_t*>(from);
  const size_t head = std::min(-reinterpret_cast<uintptr_t>(to) % kLine, bytes);
  const size_t tail = head + (bytes - head) / kLine * kLine;
  std::memcpy(to, source, head);
  HWY_DYNAMIC_DISPATCH(streamLines)(to + head, source + head, tail - head);
  std::memcpy(to + tail, source + tail, bytes - tail);
}

}  // namespace karat
#endif
