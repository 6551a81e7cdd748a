#include <blend2d/blend2d.h>

#include <bit>

#include "kernel/base/error.h"
#include "kernel/scene/colour.h"
#include "tests/bench/blend2d_png.h"
#include "tests/bench/render/peer.h"

namespace karat::bench {
namespace {

BLRgba32 blend2dColour(uint32_t rgba) { return BLRgba32(std::rotr(rgba, 8)); }

BLVar blend2dStyle(const v1::Paint& paint) {
  if (paint.has_rgba()) return BLVar(blend2dColour(paint.rgba()));
  if (!paint.has_linear() && !paint.has_radial())
    fail(ErrorCode::BadInput, "Blend2D is not given this paint");
  const v1::LinearGradient& l = paint.linear();
  const v1::RadialGradient& r = paint.radial();
  BLGradient gradient = paint.has_linear()
                            ? BLGradient(BLLinearGradientValues(l.x0(), l.y0(), l.x1(), l.y1()))
                            : BLGradient(BLRadialGradientValues(r.x1(), r.y1(), r.x1(), r.y1(), r.r1()));
  for (const v1::Stop& stop : paint.has_linear() ? l.stops() : r.stops()) {
    gradient.add_stop(stop.offset(), blend2dColour(parseCssColour(stop.color()).value()));
  }
  return BLVar(gradient);
}

// A polygon or cubics, either filled or stroked.
struct Blend2dPath {
  explicit Blend2dPath(const v1::Path& path)
      : style(blend2dStyle(path.has_fill() ? path.fill() : path.stroke().paint())) {
    if ((!path.has_polygon() && !path.has_cubics()) || path.has_fill() == path.has_stroke())
      fail(ErrorCode::BadInput, "Blend2D is not given this kind of path");
    const auto& numbers = (path.has_polygon() ? path.polygon() : path.cubics()).points();
    const auto* points = reinterpret_cast<const BLPoint*>(numbers.data());
    const auto count = static_cast<size_t>(numbers.size() / 2);
    if (path.has_polygon()) {
      outline.add_polygon(points, count);
    } else {
      outline.move_to(points[0]);
      for (size_t i = 1; i < count; i += 3) outline.cubic_to(points[i], points[i + 1], points[i + 2]);
    }
    if (path.has_stroke()) width = path.stroke().width();
  }

  BLPath outline;
  BLVar style;
  double width = 0;  // of a stroke with round caps
};

class Blend2dPeer final : public Peer {
 public:
  Blend2dPeer(const PeerScene& scene, int threads, BLFormat format = BL_FORMAT_PRGB32)
      : scene_(scene), image_(scene.width, scene.height, format) {
    BLContextCreateInfo options{};
    // The count includes the caller; 0 is the synchronous mode, which is the faster on one thread.
    options.thread_count = threads > 1 ? threads : 0;
    context_.begin(image_, options);
    context_.set_stroke_join(BL_STROKE_JOIN_ROUND);
    for (const PeerCall& call : scene.calls) {
      if (call.path != nullptr) paths_.emplace_back(*call.path);
    }
    if (!scene.lines.empty() &&
        face_.create_from_file("/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf") != BL_SUCCESS)
      fail(ErrorCode::Fault, "Blend2D cannot open DejaVu Sans");
  }

  const BLImage& image() const { return image_; }

  void draw() override {
    context_.set_comp_op(BL_COMP_OP_SRC_COPY);
    context_.fill_all(blend2dColour(scene_.background));
    context_.set_comp_op(BL_COMP_OP_SRC_OVER);

    using enum PeerCall::Kind;
    auto path = paths_.begin();
    for (const PeerCall& call : scene_.calls) {
      if (call.kind == Path) {
        drawPath(*path++);
        continue;
      }
      const BLRgba32 colour = blend2dColour(call.rgba);
      const auto* points = reinterpret_cast<const BLPoint*>(call.points.data());
      if (call.kind == Disc) {
        context_.fill_circle(points->x, points->y, call.radius, colour);
        continue;
      }
      context_.set_stroke_width(call.width);
      context_.set_stroke_caps(call.kind == RoundStroke ? BL_STROKE_CAP_ROUND : BL_STROKE_CAP_BUTT);
      if (call.kind == Ring) {
        context_.stroke_circle(points->x, points->y, call.radius, colour);
      } else {
        context_.stroke_polyline(points, call.points.size() / 2, colour);
      }
    }
    for (const PeerTextLine& line : scene_.lines) {
      if (font_.size() != static_cast<float>(line.size))
        font_.create_from_face(face_, static_cast<float>(line.size));
      context_.fill_utf8_text(BLPoint(line.x, line.y), font_, line.text.data(), line.text.size(),
                              blend2dColour(line.rgba));
    }
    context_.flush(BL_CONTEXT_FLUSH_SYNC);
  }

 private:
  void drawPath(const Blend2dPath& path) {
    if (path.width == 0) {
      context_.fill_path(path.outline, path.style);
      return;
    }
    context_.set_stroke_width(path.width);
    context_.set_stroke_caps(BL_STROKE_CAP_ROUND);
    context_.stroke_path(path.outline, path.style);
  }

  const PeerScene& scene_;
  BLImage image_;
  BLContext context_;
  std::vector<Blend2dPath> paths_;
  BLFontFace face_;
  BLFont font_;
};

}  // namespace

std::unique_ptr<Peer> makeBlend2dPeer(const PeerScene& scene, int threads) {
  return std::make_unique<Blend2dPeer>(scene, threads);
}

std::function<void()> makeBlend2dThumbnailer(const PeerScene& scene) {
  return [peer = std::make_shared<Blend2dPeer>(scene, 1, BL_FORMAT_XRGB32)] {
    peer->draw();
    encodeWithBlend2d(peer->image());
  };
}

}  // namespace karat::bench
