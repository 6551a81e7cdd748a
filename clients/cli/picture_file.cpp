#include "clients/cli/picture_file.h"

#include <strings.h>

#include "kernel/animation/animation.h"
#include "kernel/image/encode.h"

namespace karat::cli {
namespace {

// Headerless pixels, as in a Frame.
constexpr const char* kRaw = ".rgba";
constexpr const char* kRawHalves = ".rgba16f";

}  // namespace

void PictureFile::declare(Arguments& arguments) {
  arguments
      .option("-o,--output", "OUT", path_,
              "The picture, in the format that its extension names; .ans, or - for standard output, gives "
              "ANSI text")
      .required();
  arguments.option("--depth", "8|16", depth_,
                   "Bits a sample, for PNG, TIFF and .rgba; EXR always has half floats");
}

bool PictureFile::endsIn(const char* extension) const {
  return strcasecmp(path_.extension().c_str(), extension) == 0;
}

v1::RenderRequest PictureFile::request() const {
  if (!isAnsi() && !endsIn(".gif") && !endsIn(kRaw) && !endsIn(kRawHalves) && !hasImageExtension(path_)) {
    fail(ErrorCode::BadInput,
         "{}: the name must end in .png, .exr, .tif, .tiff, .jpg, .jpeg, .webp, .gif, .ans, {} or {}",
         path_.string(), kRaw, kRawHalves);
  }
  const bool halves = endsIn(".exr") || endsIn(kRawHalves);
  const bool either = endsIn(".png") || endsIn(".tif") || endsIn(".tiff") || endsIn(kRaw);
  const uint32_t usual = halves ? 16 : 8;
  if (depth_ && *depth_ != usual && !(either && *depth_ == 16)) {
    fail(ErrorCode::BadInput, "--depth: a {} file has {} bits a sample, not {}", path_.extension().string(),
         either ? "8 or 16" : std::to_string(usual), *depth_);
  }
  v1::RenderRequest request;
  request.mutable_view()->set_format(halves ? v1::RGBA16F : depth_ == 16 ? v1::RGBA16 : v1::RGBA8);
  // A PNG or an EXR is encoded where it is drawn, so that few bytes travel. Other formats are encoded here.
  request.set_picture(endsIn(".png")   ? v1::RenderRequest::PNG
                      : endsIn(".exr") ? v1::RenderRequest::EXR
                                       : v1::RenderRequest::RGBA);
  return request;
}

std::string PictureFile::takeBytes(Rendered& rendered) const {
  if (std::optional<std::string> file = rendered.takeFile()) return std::move(*file);
  const Frame& frame = rendered.frame;
  if (endsIn(kRaw) || endsIn(kRawHalves))
    return {reinterpret_cast<const char*>(frame.pixels.data()), frame.pixels.size()};
  if (endsIn(".gif")) return encodeAnimationFrame({.plays = 1}, 0, frame.view(), nullptr);
  return encodeImage(frame.view(), path_);
}

}  // namespace karat::cli
