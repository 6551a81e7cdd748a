// What one frame shows. Units are pixels, or the world's under a camera; y runs down.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <variant>
#include <vector>

namespace karat::api {

// 0xRRGGBBAA, with straight alpha.
using Rgba = uint32_t;

enum class Cap { Round, Butt };

struct Line {
  double x0 = 0;
  double y0 = 0;
  double x1 = 0;
  double y1 = 0;
  double width = 1;
  Rgba color = 0x000000ff;
  Cap cap = Cap::Round;
  double aa = 0.75;  // half the width of the anti-aliasing band, in output pixels; 0 gives a hard edge
};

enum class Shape { Circle, Ring, Square, Triangle, Diamond };

// A marker.
struct Quad {
  double x = 0;
  double y = 0;
  double radius = 1;  // the half extent
  Rgba color = 0x000000ff;
  Shape shape = Shape::Circle;
  double inner = 0;  // a ring's hole, or a square's corner radius
  double aa = 0.75;
};

// Looks straight down: screen = the frame's centre + pan + (p - target) * zoom, turned by the rotation.
struct FlatCamera {
  std::array<double, 2> target{};
  double zoom = 1;
  std::array<double, 2> pan{};
  double rotation = 0;  // clockwise, in degrees
};

// Looks in perspective at the ground, on which a point (x, y) is the world's (x, 0, y). Angles are in
// degrees.
struct OrbitCamera {
  std::array<double, 3> target{};
  double distance = 1;
  double azimuth = 0;
  double elevation = 90;
  double fov = 45;
};

// Without one, positions are pixels from the top left.
using Camera = std::variant<std::monostate, FlatCamera, OrbitCamera>;

// What widths and radii are measured in, under a camera.
enum class Sizes { Pixels, World };

// All lines draw under all quads, whichever were pushed first. Among themselves, each draw in the order
// given.
struct Canvas {
  uint32_t width = 0;
  uint32_t height = 0;
  Rgba background = 0;
  Camera camera{};
  Sizes sizes = Sizes::Pixels;
  std::vector<Line> lines{};
  std::vector<Quad> quads{};

  void push_lines(const Line* first, size_t count) { lines.insert(lines.end(), first, first + count); }
  void push_lines(const std::vector<Line>& more) { push_lines(more.data(), more.size()); }
  void push_quads(const Quad* first, size_t count) { quads.insert(quads.end(), first, first + count); }
  void push_quads(const std::vector<Quad>& more) { push_quads(more.data(), more.size()); }
};

}  // namespace karat::api
