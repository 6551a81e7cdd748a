// Inputs for the scan's tests and benchmark, drawn by Cairo so that they owe nothing to Karat's own lanes.
#pragma once

#include <cairo.h>

#include <cstdint>
#include <filesystem>
#include <random>

#include "kernel/draw/frame.h"

namespace karat::test {

// Cairo's exact coverage; none; and the wider band of a Karat scene's default.
enum class Edges { Smooth, Hard, Soft };

struct Starburst {
  double x = 0;
  double y = 0;
  int rays = 24;
  double length = 1e4;
  double width = 1;
  double firstDegrees = 0;
  double fanDegrees = 360;
  Edges edges = Edges::Smooth;
  uint32_t rgba = 0xffffffff;
};

class Picture {
 public:
  // Colours are 0xRRGGBBAA. The seed places whatever is placed at random.
  Picture(int width, int height, uint32_t background, uint32_t seed = 1);
  explicit Picture(const std::filesystem::path& png);
  ~Picture();
  Picture(const Picture&) = delete;
  Picture& operator=(const Picture&) = delete;

  Picture& starburst(const Starburst& burst);
  Picture& line(double x0, double y0, double x1, double y1, double width, uint32_t rgba);
  Picture& rectangle(double x, double y, double width, double height, uint32_t rgba);
  // Discs, triangles and turned rectangles of any colour, each a fifth to a half of the frame across.
  Picture& filledShapes(int count, bool antialiased = true);
  Picture& gradient(int stops, bool radial);
  // Fills the frame with prose.
  Picture& text(const char* family, double size, uint32_t rgba);
  // Moves each channel by up to `amplitude`, in square grains.
  Picture& noise(int amplitude, bool grey, int grain = 1);
  // Short translucent lines and dots, as in a drawing of a large graph.
  Picture& tangle(int lines);

  Frame frame() const;

 private:
  double uniform(double least, double most);
  uint32_t anyColour() { return random_() | 0xff; }
  void setInk(uint32_t rgba, bool antialiased = true);

  cairo_surface_t* surface_;
  cairo_t* cairo_ = cairo_create(surface_);
  int width_ = cairo_image_surface_get_width(surface_);
  int height_ = cairo_image_surface_get_height(surface_);
  std::mt19937 random_;
};

}  // namespace karat::test
