#include "tests/support/requests.h"

#include <random>

namespace karat::test {

v1::RenderRequest discsRequest(uint32_t width, uint32_t height, uint32_t discs, uint32_t seed) {
  v1::RenderRequest request;
  v1::Scene& scene = *request.mutable_scene();
  scene.set_width(width);
  scene.set_height(height);
  scene.set_background("#0c0e16");
  v1::Quads& quads = *scene.add_layers()->add_items()->mutable_quads();
  quads.add_radius(4);
  std::mt19937 random(seed);
  for (uint32_t i = 0; i < discs; ++i) {
    quads.add_centers(random() % width);
    quads.add_centers(random() % height);
    quads.add_rgba(random() | 0x80);
  }
  return request;
}

v1::RenderRequest slowRequest() {
  v1::RenderRequest request = discsRequest(2048, 2048, 20'000);
  v1::Quads& quads = *request.mutable_scene()->mutable_layers(0)->mutable_items(0)->mutable_quads();
  quads.set_radius(0, 1000);
  quads.add_aa(1000);
  return request;
}

v1::RenderRequest absurdRequest() {
  v1::RenderRequest request = discsRequest(16'384, 16'384, 1'000'000);
  request.mutable_scene()->mutable_layers(0)->mutable_items(0)->mutable_quads()->set_radius(0, 24'000);
  return request;
}

}  // namespace karat::test
