#include "kernel/import/svg/svg.h"

#include "kernel/image/inflate.h"
#include "kernel/import/svg/structure.h"

namespace karat::svg {
namespace {

uint32_t wholeSide(const char* name, double side) {
  constexpr double kLongestSide = 1e9;
  if (side <= 0) fail(ErrorCode::BadInput, "its {} is 0", name);
  if (!(side <= kLongestSide))
    fail(ErrorCode::OverLimit, "its {} of {} px is over the limit of {}", name, side, kLongestSide);
  return static_cast<uint32_t>(std::max(std::round(side), 1.0));
}

// A drawing keeps its scale, and so its place on the pixel grid, while rounding its size moves the frame's
// edge by only a sliver. An icon would be visibly cut or off centre once enlarged, so it is fitted to the
// frame.
Affine frameFromPicture(Point size, Point frame) {
  constexpr double kSliver = 1.0 / 400;
  if (std::abs(frame.x - size.x) <= kSliver * size.x && std::abs(frame.y - size.y) <= kSliver * size.y)
    return {};
  return fitting(boxAt({}, size), boxAt({}, frame), "");
}

}  // namespace

bool hasSvgExtension(const std::filesystem::path& path) {
  return isOneOf(path.extension().string(), {".svg", ".svgz"});
}

bool looksLikeSvg(std::string_view bytes) {
  if (isGzip(bytes)) return true;
  // Past a byte-order mark, and the zeros of UTF-16.
  const size_t first =
      bytes.substr(0, 4096).find_first_not_of(std::string_view("\xef\xbb\xbf\xfe\xff \t\r\n\0", 10));
  // XML cannot hold the escape that terminal text does, though UTF-16 can hold its byte.
  return first != std::string_view::npos && bytes[first] == '<' &&
         (bytes.find('\x1b') == std::string_view::npos || bytes.find('\0') != std::string_view::npos);
}

v1::Scene importSvg(std::string bytes, const v1::ImportOptions& options) {
  Import import{options};
  Picture picture = drawDocument(std::move(bytes), import);
  v1::Scene& scene = import.scene;
  scene.set_width(wholeSide("width", picture.size.x));
  scene.set_height(wholeSide("height", picture.size.y));
  const Point frame{static_cast<double>(scene.width()), static_cast<double>(scene.height())};
  picture.drawing.transform(frameFromPicture(picture.size, frame));
  if ((picture.background & 0xff) != 0) scene.set_background(colourText(picture.background));
  std::move(picture.drawing).moveInto(*scene.add_layers()->mutable_items());
  return std::move(scene);
}

}  // namespace karat::svg
