#include "tests/support/random_world.h"

namespace karat::test {
namespace {

class WorldDice : Dice {
 public:
  explicit WorldDice(uint64_t seed)
      : Dice(seed * 17 + 3), scene_(seed % 3 == 0 ? randomOverlayScene(seed) : randomScene(seed)) {}

  v1::Scene roll() && {
    rollCamera((*scene_.mutable_cameras())["eye"]);
    for (uint32_t left = 1 + below(2); left > 0; --left) {
      v1::Layer& layer = *scene_.add_layers();
      for (uint32_t items = 1 + below(5); items > 0; --items) rollItem(*layer.add_items());
    }
    for (v1::Layer& layer : *scene_.mutable_layers()) {
      layer.set_camera("eye");
      layer.set_kind(pick({v1::Layer::MAP_2D, v1::Layer::MAP_3D, v1::Layer::MAP_3D, v1::Layer::GRAPH}));
      layer.set_sizes(pick({v1::INHERIT, v1::PIXELS, v1::WORLD}));
      if (oneIn(4)) layer.set_ground(between(-10, 10));
    }
    return std::move(scene_);
  }

 private:
  using Numbers = google::protobuf::RepeatedField<double>;

  uint32_t colour() { return oneIn(3) ? word() : word() | 0xff; }

  void addPoints(Numbers& numbers, uint32_t count) {
    for (; count > 0; --count) {
      numbers.Add(between(0, scene_.width()));
      numbers.Add(between(-5, 40));
      numbers.Add(between(0, scene_.height()));
    }
  }

  void rollCamera(v1::Camera& camera) {
    if (oneIn(4)) camera.mutable_fit()->set_padding(0);
    if (oneIn(4)) {
      camera.mutable_flat()->set_rotation(pick({0.0, between(0, 360)}));
      camera.mutable_flat()->add_target(scene_.width() / 2.0);
      return camera.mutable_flat()->add_target(scene_.height() / 2.0);
    }
    v1::OrbitCamera& orbit = *camera.mutable_orbit();
    addPoints(*orbit.mutable_target(), 1);
    orbit.set_azimuth(between(0, 360));
    orbit.set_elevation(pick({0.0, 90.0, between(-30, 80), between(10, 60)}));
    if (!camera.has_fit()) orbit.set_distance(between(1, pick({30.0, 300.0})));
    orbit.set_fov(between(20, 120));
    if (!oneIn(3)) return;
    camera.mutable_fog()->set_color("#8090a0");
    camera.mutable_fog()->set_start(between(0, 50));
    camera.mutable_fog()->set_end(between(60, 400));
  }

  void rollMesh(v1::Mesh& mesh) {
    const uint32_t vertices = 3 + below(10);
    addPoints(*mesh.mutable_positions(), vertices);
    for (uint32_t left = 3 * (1 + below(12)); left > 0; --left) mesh.add_indices(below(vertices));
    mesh.set_vertex_colors(oneIn(2));
    for (uint32_t left = mesh.vertex_colors() ? vertices : mesh.indices_size() / 3; left > 0; --left)
      mesh.add_rgba(colour());
    mesh.set_shading(static_cast<v1::Mesh::Shading>(below(3)));
    mesh.set_cull_back(oneIn(4));
  }

  void rollPrisms(v1::Prisms& prisms) {
    prisms.add_corners(3);
    for (uint32_t left = 1 + below(4); left > 0; --left) {
      for (int corner = 0; corner < 3; ++corner) {
        prisms.add_points(between(0, scene_.width()));
        prisms.add_points(between(0, scene_.height()));
      }
      prisms.add_top(between(0, 40));
      prisms.add_rgba(colour());
    }
    if (oneIn(2)) prisms.set_foot_color("#123");
  }

  void rollItem(v1::Item& item) {
    const uint32_t kind = below(8);
    const uint32_t count = 1 + below(6);
    if (kind < 2) rollMesh(*item.mutable_mesh());
    if (kind == 2) rollPrisms(*item.mutable_prisms());
    if (kind == 3) {
      v1::Quads& points = *item.mutable_points3d();
      addPoints(*points.mutable_centers(), count);
      points.set_shape(static_cast<v1::Quads::Shape>(below(5)));
      points.add_radius(between(0, 12));
      points.add_rgba(colour());
    }
    if (kind == 4) {
      v1::Lines& lines = *item.mutable_lines3d();
      addPoints(*lines.mutable_points(), 2 * count);
      lines.set_cap(pick({v1::Lines::ROUND, v1::Lines::BUTT}));
      lines.add_width(between(0, 6));
      lines.add_rgba(colour());
    }
    if (kind == 5) {
      v1::GlowStroke& glow = *item.mutable_glow_stroke3d();
      addPoints(*glow.mutable_points(), count);
      glow.set_color("#22d3ee");
      glow.set_ground(pick({v1::GlowStroke::DARK, v1::GlowStroke::LIGHT}));
    }
    if (kind == 6) {
      v1::Labels& labels = *item.mutable_labels();
      addPoints(*labels.mutable_anchors3d(), count);
      labels.add_text("Quay");
      labels.add_color("#fc8");
      if (oneIn(2)) labels.add_priority(1);
    }
    if (kind == 7) {
      v1::Group& group = *item.mutable_group();
      group.set_opacity(pick({1.0, 0.6}));
      if (oneIn(3)) group.mutable_blur()->add_sigma(between(0, 2));
      if (oneIn(3)) group.set_blend(v1::Group::SCREEN);
      rollItem(*group.add_items());
    }
  }

  v1::Scene scene_;
};

}  // namespace

v1::Scene randomWorld(uint64_t seed) { return WorldDice(seed).roll(); }

}  // namespace karat::test
