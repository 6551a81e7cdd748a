#include <blend2d/blend2d.h>

#include <bit>

#include "tests/bench/render/peer.h"

namespace karat::bench {
namespace {

BLRgba32 blend2dColour(uint32_t rgba) { return BLRgba32(std::rotr(rgba, 8)); }

class Blend2dPeer final : public Peer {
 public:
  Blend2dPeer(const PeerScene& scene, int threads)
      : scene_(scene), image_(scene.width, scene.height, BL_FORMAT_PRGB32) {
    BLContextCreateInfo options{};
    // The count includes the caller; 0 is the synchronous mode, which is the faster on one thread.
    options.thread_count = threads > 1 ? threads : 0;
    context_.begin(image_, options);
    context_.set_stroke_join(BL_STROKE_JOIN_ROUND);
  }

  void draw() override {
    context_.set_comp_op(BL_COMP_OP_SRC_COPY);
    context_.fill_all(blend2dColour(scene_.background));
    context_.set_comp_op(BL_COMP_OP_SRC_OVER);

    using enum PeerCall::Kind;
    for (const PeerCall& call : scene_.calls) {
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
    context_.flush(BL_CONTEXT_FLUSH_SYNC);
  }

 private:
  const PeerScene& scene_;
  BLImage image_;
  BLContext context_;
};

}  // namespace

std::unique_ptr<Peer> makeBlend2dPeer(const PeerScene& scene, int threads) {
  return std::make_unique<Blend2dPeer>(scene, threads);
}

}  // namespace karat::bench
