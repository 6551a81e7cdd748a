#include "kernel/scene/cells/tile.h"

namespace karat {

void TilePainter::start(const TileRequest& request) {
  request_ = request;
  stride_ = request.width + request.overhang;
  texels_.assign(static_cast<size_t>(stride_) * static_cast<size_t>(request.height), {});
}

void TilePainter::blend(int x, int y, const Texel& source) {
  Texel& texel = texels_[static_cast<size_t>(y) * static_cast<size_t>(stride_) + static_cast<size_t>(x)];
  for (size_t channel = 0; channel < 4; ++channel)
    texel[channel] = texel[channel] * (1 - source[3]) + source[channel];
}

void TilePainter::fill(const Outline& outline, const Affine& tileFromOutline, uint32_t rgba) {
  constexpr size_t kMostTracedShapes = 256;
  const PixelRect blocks{0, 0, (stride_ + 3) & -4, (request_.height + 3) & -4};
  coverage_.assign(static_cast<size_t>(blocks.right) * static_cast<size_t>(blocks.bottom), 0);
  const CoverageMask mask{coverage_.data(), static_cast<size_t>(blocks.right), blocks};
  if (!tracing_ || tracing_->shapes().size() > kMostTracedShapes) tracing_.emplace();
  const size_t earlier = tracing_->shapes().size();
  tracing_->trace(outline, tileFromOutline, 0, blocks, {});
  for (const Shape& shape : tracing_->shapes().subspan(earlier)) tracing_->unite(shape, mask);

  const auto share = [&](int shift) { return static_cast<float>(rgba >> shift & 0xff) / 255; };
  const Texel ink{share(24), share(16), share(8), share(0) / 255};
  for (int y = 0; y < request_.height; ++y) {
    for (int x = 0; x < stride_; ++x) {
      const float alpha = ink[3] * static_cast<float>(*mask.at(x, y));
      if (alpha > 0) blend(x, y, {ink[0] * alpha, ink[1] * alpha, ink[2] * alpha, alpha});
    }
  }
}

// It never reads outside the part, so a tile takes nothing from its neighbours in an atlas.
TilePainter::Texel TilePainter::sample(const TilePicture& picture, Point at) {
  const PixelRect& part = picture.part;
  const Point from = picture.crisp ? Point{std::floor(at.x), std::floor(at.y)} : at - Point{0.5, 0.5};
  const Point corner{std::floor(from.x), std::floor(from.y)};
  Texel sum{};
  for (int tap = 0; tap < (picture.crisp ? 1 : 4); ++tap) {
    const int right = tap % 2;
    const int down = tap / 2;
    const int x = std::clamp(part.left + static_cast<int>(corner.x) + right, part.left, part.right - 1);
    const int y = std::clamp(part.top + static_cast<int>(corner.y) + down, part.top, part.bottom - 1);
    const uint8_t* const pixel = picture.image.row(static_cast<uint32_t>(y)) + ptrdiff_t{4} * x;
    const double weight =
        std::abs(1 - right - (from.x - corner.x)) * std::abs(1 - down - (from.y - corner.y));
    const auto alpha = static_cast<float>(weight * pixel[3] / 255);
    for (size_t channel = 0; channel < 3; ++channel)
      sum[channel] += alpha * static_cast<float>(pixel[channel]) / 255;
    sum[3] += alpha;
  }
  return sum;
}

void TilePainter::draw(const TilePicture& picture, const Box& box, bool bold) {
  constexpr double kBoldReach = 0.35;
  constexpr double kMostSamples = 16;
  const Point size{1.0 * picture.part.width(), 1.0 * picture.part.height()};
  const Point step{size.x / (box.high.x - box.low.x), size.y / (box.high.y - box.low.y)};
  // One bilinear sample serves until it would skip texels.
  const auto samplesFor = [&](double texelsPerPixel) {
    const double needed = picture.crisp ? 4 * texelsPerPixel : texelsPerPixel > 2 ? texelsPerPixel : 1;
    return static_cast<int>(std::min(std::ceil(needed), kMostSamples));
  };
  const int across = samplesFor(step.x);
  const int down = samplesFor(step.y);

  for (int y = 0; y < request_.height; ++y) {
    for (int x = 0; x < stride_; ++x) {
      Texel sum{};
      for (int i = 0; i < across * down; ++i) {
        const int row = i / across;
        Point at{x + (i % across + 0.5) / across, y + (row + 0.5) / down};
        at.x -= request_.lean() * (request_.height - at.y);
        at = {(at.x - box.low.x) * step.x, (at.y - box.low.y) * step.y};
        if (!(at.x >= 0 && at.x < size.x && at.y >= 0 && at.y < size.y)) continue;
        const Texel middle = sample(picture, at);
        const Texel left = bold ? sample(picture, at - Point{kBoldReach, 0}) : middle;
        const Texel right = bold ? sample(picture, at + Point{kBoldReach, 0}) : middle;
        for (size_t channel = 0; channel < 4; ++channel)
          sum[channel] += std::max({left[channel], middle[channel], right[channel]});
      }
      for (float& channel : sum) channel /= static_cast<float>(across * down);
      blend(x, y, sum);
    }
  }
}

template <typename Visit>
void TilePainter::forCell(Visit visit) {
  for (size_t first = 0; first < texels_.size(); first += static_cast<size_t>(stride_)) {
    for (Texel& texel : std::span(texels_).subspan(first, static_cast<size_t>(request_.width))) visit(texel);
  }
}

void TilePainter::invert() {
  forCell([](Texel& texel) { texel.fill(1 - texel[3]); });
}

void TilePainter::backWithBlack() {
  forCell([](Texel& texel) { texel[3] = 1; });
}

void TilePainter::addLine(double bottom) {
  constexpr double kThickness = 0.08;
  const int thickness = std::max(static_cast<int>(std::lround(kThickness * request_.cell.y)), 1);
  const int end =
      std::min(std::max(static_cast<int>(std::lround(bottom * request_.cell.y)), 1), request_.height);
  for (int y = std::max(end - thickness, 0); y < end; ++y) {
    for (int x = 0; x < request_.width; ++x) blend(x, y, {1, 1, 1, 1});
  }
}

void TilePainter::finish(Tile& tile) {
  if (request_.modifiers & kUnderlined) addLine(0.9);
  if (request_.modifiers & kCrossedOut) addLine(0.46);

  constexpr uint32_t kWhite = 0xffffff;
  const auto byteOf = [](float share) {
    return static_cast<uint32_t>(std::clamp(share * 255 + 0.5F, 0.F, 255.F));
  };
  tile.texels.reserve(texels_.size());
  bool inked = false;
  for (const Texel& texel : texels_) {
    const uint32_t alpha = byteOf(texel[3]);
    const uint32_t colour = alpha == 0 ? kWhite
                                       : byteOf(texel[0] / texel[3]) | byteOf(texel[1] / texel[3]) << 8 |
                                             byteOf(texel[2] / texel[3]) << 16;
    tile.texels.push_back(alpha << 24 | colour);
    tile.coloured = tile.coloured || colour != kWhite;
    inked = inked || alpha > 0;
  }
  if (!inked) tile.texels = {};
}

}  // namespace karat
