#include "clients/cpp/boundary.h"
#include "kernel/base/file.h"
#include "kernel/image/encode.h"

namespace karat::api {

FrameView pixelsOf(const Frame& frame) {
  const size_t rowBytes = size_t{frame.width} * 4;
  if (frame.rgba.empty() || rowBytes == 0 || frame.rgba.size() % rowBytes != 0 ||
      frame.rgba.size() / rowBytes != frame.height) {
    throw Error(
        fmt::format("rgba: {} bytes are not a frame of {}x{}", frame.rgba.size(), frame.width, frame.height));
  }
  return {frame.width, frame.height, PixelFormat::Rgba8, frame.rgba.data(), rowBytes};
}

Rgba Frame::pixel(uint32_t x, uint32_t y) const {
  if (x >= width || y >= height)
    throw Error(fmt::format("({}, {}) lies outside the frame of {}x{}", x, y, width, height));
  const uint8_t* bytes = pixelsOf(*this).row(y) + size_t{x} * 4;
  return Rgba{bytes[0]} << 24 | Rgba{bytes[1]} << 16 | Rgba{bytes[2]} << 8 | bytes[3];
}

void Frame::save(const std::filesystem::path& file) const {
  withPublicErrors([&] { writeFile(file, encodeImage(pixelsOf(*this), file)); });
}

}  // namespace karat::api
