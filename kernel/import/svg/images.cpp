#include "kernel/import/svg/images.h"

#include "kernel/asset/decode.h"
#include "kernel/import/svg/data_url.h"
#include "kernel/import/svg/structure.h"
#include "kernel/import/svg/svg.h"

namespace karat::svg {
namespace {

Picture pictureOfAsset(std::string bytes, bool pixelated, v1::Scene& scene) {
  const ImageSize size = measureAssetImage(bytes);
  const std::string name = fmt::format("image-{}", scene.assets_size() + 1);
  (*scene.mutable_assets())[name].set_data(std::move(bytes));
  Picture picture{.size = {static_cast<double>(size.width), static_cast<double>(size.height)}};
  v1::Image& image = *picture.drawing.add().mutable_image();
  image.set_asset(name);
  if (pixelated) image.set_sampling(v1::ImagePaint::NEAREST);
  picture.drawing.ink = boxAt({}, picture.size);
  return picture;
}

Picture pictureOfDocument(std::string bytes, Import& import, const std::string& place) {
  if (import.embedding == kMostEmbedding)
    fail(ErrorCode::OverLimit, "documents are embedded in one another past the limit of {}", kMostEmbedding);
  const std::string outerPlace = std::exchange(import.place, fmt::format("{}{}: ", import.place, place));
  ++import.embedding;
  Picture inner = drawDocument(std::move(bytes), import);
  --import.embedding;
  import.place = outerPlace;

  Picture picture{Drawing::rectangle(boxAt({}, inner.size), inner.background), inner.size};
  inner.drawing.clip(boxAt({}, inner.size));
  picture.drawing.append(std::move(inner.drawing));
  return picture;
}

std::optional<Picture> readPicture(const Element& image, const Context& context) {
  Translation& translation = context.translation;
  if (image.href.empty()) return std::nullopt;
  if (!isDataUrl(image.href)) {
    translation.unsupported(image,
                            fmt::format("an image in another file, \"{}\",", image.href.substr(0, 80)));
    return std::nullopt;
  }
  std::optional<std::string> bytes = readDataUrl(image.href);
  if (!bytes || (!isAssetImage(*bytes) && !looksLikeSvg(*bytes))) {
    translation.unsupported(image, "an image whose data is not PNG, JPEG, WebP or SVG");
    return std::nullopt;
  }
  const auto place = [&] { return fmt::format("line {}: <image>", translation.document.lineOf(image.node)); };
  try {
    return isAssetImage(*bytes)
               ? pictureOfAsset(std::move(*bytes), context.style->pixelated, translation.import.scene)
               : pictureOfDocument(std::move(*bytes), translation.import, place());
  } catch (const Error& error) {
    throw error.within(place());
  }
}

}  // namespace

Drawing drawImage(const Element& image, const Context& context) {
  Translation& translation = context.translation;
  const std::optional<double> width = context.size(image, "width", Axis::X);
  const std::optional<double> height = context.size(image, "height", Axis::Y);
  if (width == 0.0 || height == 0.0) return {};
  if (!translation.pictures.contains(&image)) translation.pictures[&image] = readPicture(image, context);
  const std::optional<Picture>& picture = translation.pictures[&image];
  if (!picture || !hasArea(boxAt({}, picture->size))) return {};

  const Box viewport = boxAt(context.point(image, "x", "y"), completedSize(picture->size, width, height));
  Drawing drawing = context.style->visible ? translation.copyOf(image, picture->drawing) : Drawing{};
  const std::string_view aspect = image["preserveAspectRatio"];
  drawing.transform(fitting(boxAt({}, picture->size), viewport, aspect));
  if (!context.style->overflows && contains(aspect, "slice")) drawing.clip(viewport);
  drawing.box = viewport;
  return drawing;
}

}  // namespace karat::svg
