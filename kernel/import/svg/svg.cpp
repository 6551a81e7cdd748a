#include "kernel/import/svg/svg.h"

#include "kernel/image/inflate.h"
#include "kernel/import/svg/structure.h"

namespace karat::svg {
namespace {

// The nearest whole number, unless that would cut off more than a sliver of a small drawing.
uint32_t wholeSide(const char* name, double side) {
  constexpr double kLongestSide = 1e9;
  if (side <= 0) fail(ErrorCode::BadInput, "its {} is 0", name);
  if (!(side <= kLongestSide))
    fail(ErrorCode::OverLimit, "its {} of {} px is over the limit of {}", name, side, kLongestSide);
  return static_cast<uint32_t>(std::floor(side + 1 - std::min(0.5, side / 200)));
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
  return first != std::string_view::npos && bytes[first] == '<';
}

v1::Scene importSvg(std::string bytes, const v1::ImportOptions& options) {
  Import import{options};
  Picture picture = drawDocument(std::move(bytes), import);
  v1::Scene& scene = import.scene;
  scene.set_width(wholeSide("width", picture.size.x));
  scene.set_height(wholeSide("height", picture.size.y));
  if ((picture.background & 0xff) != 0) scene.set_background(colourText(picture.background));
  std::move(picture.drawing).moveInto(*scene.add_layers()->mutable_items());
  return std::move(scene);
}

}  // namespace karat::svg
