// Requests for tests of the Engine and of what wraps it.
#pragma once

#include <cstdint>
#include <string_view>

#include "karat/v1/service.pb.h"
#include "kernel/draw/frame.h"

namespace karat::test {

// Translucent discs that depend on the seed, on an opaque ground.
v1::RenderRequest discsRequest(uint32_t width, uint32_t height, uint32_t discs = 20, uint32_t seed = 1);

// Draws for many seconds unless it is stopped.
v1::RenderRequest slowRequest();

// A million circles, each of which covers a frame of 16,384 px a side.
v1::RenderRequest absurdRequest();

inline std::string_view bytesOf(const Frame& frame) {
  return {reinterpret_cast<const char*>(frame.pixels.data()), frame.pixels.size()};
}

}  // namespace karat::test
