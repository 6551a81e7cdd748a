// Other renderers, drawing the same scenes. They are given every advantage that is cheap to give: colours are
// parsed beforehand, as are Blend2D's paths and gradients, their picture is reused, and it stays
// premultiplied.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "karat/v1/scene.pb.h"

namespace karat::bench {

// One call to a peer. It borrows its points from the scene.
struct PeerCall {
  enum class Kind { Disc, Ring, RoundStroke, ButtStroke, Path };

  Kind kind;
  uint32_t rgba;
  std::span<const double> points;  // x, y pairs
  double radius = 0;
  double width = 0;
  const v1::Path* path = nullptr;
};

// In DejaVu Sans.
struct PeerTextLine {
  std::string text;
  double x;
  double y;
  double size;
  uint32_t rgba;
};

struct PeerScene {
  // Refuses the features that no benchmark scene uses.
  explicit PeerScene(const v1::Scene& scene);

  int width;
  int height;
  uint32_t background;
  std::vector<PeerCall> calls;
  std::vector<PeerTextLine> lines;  // drawn last
};

class Peer {
 public:
  virtual ~Peer() = default;
  // Clears, draws and flushes.
  virtual void draw() = 0;
};

std::unique_ptr<Peer> makeCairoPeer(const PeerScene& scene);
std::unique_ptr<Peer> makeBlend2dPeer(const PeerScene& scene, int threads);
// Draws an opaque scene and encodes it as a PNG without alpha, on the calling thread.
std::function<void()> makeBlend2dThumbnailer(const PeerScene& scene);

}  // namespace karat::bench
