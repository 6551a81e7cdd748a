#include "tests/oracle/scan/pictures.h"

#include <fontconfig/fontconfig.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <numbers>
#include <string>
#include <vector>

namespace karat::test {
namespace {

constexpr double kTurn = 2 * std::numbers::pi;

double channelOf(uint32_t rgba, int index) { return (rgba >> (24 - 8 * index) & 0xff) / 255.0; }

uint32_t* surfaceRow(cairo_surface_t* surface, int y) {
  return reinterpret_cast<uint32_t*>(cairo_image_surface_get_data(surface) +
                                     ptrdiff_t{y} * cairo_image_surface_get_stride(surface));
}

}  // namespace

Picture::Picture(int width, int height, uint32_t background, uint32_t seed)
    : surface_(cairo_image_surface_create(CAIRO_FORMAT_ARGB32, width, height)), random_(seed) {
  rectangle(0, 0, width, height, background);
}

Picture::Picture(const std::filesystem::path& png)
    : surface_(cairo_image_surface_create_from_png(png.c_str())) {}

Picture::~Picture() {
  cairo_destroy(cairo_);
  cairo_surface_destroy(surface_);
}

double Picture::uniform(double least, double most) {
  return least + (most - least) * static_cast<double>(random_()) / 4294967296.0;
}

void Picture::setInk(uint32_t rgba, bool antialiased) {
  cairo_set_source_rgba(cairo_, channelOf(rgba, 0), channelOf(rgba, 1), channelOf(rgba, 2),
                        channelOf(rgba, 3));
  cairo_set_antialias(cairo_, antialiased ? CAIRO_ANTIALIAS_GRAY : CAIRO_ANTIALIAS_NONE);
}

Picture& Picture::starburst(const Starburst& burst) {
  setInk(burst.rgba, burst.edges != Edges::Hard);
  for (int ray = 0; ray < burst.rays; ++ray) {
    const double angle = (burst.firstDegrees + burst.fanDegrees * ray / burst.rays) * kTurn / 360;
    const auto stroke = [&](double width) {
      cairo_set_line_width(cairo_, width);
      cairo_move_to(cairo_, burst.x, burst.y);
      cairo_rel_line_to(cairo_, burst.length * std::cos(angle), burst.length * std::sin(angle));
      cairo_stroke(cairo_);
    };
    if (burst.edges != Edges::Soft) {
      stroke(burst.width);
      continue;
    }
    // A faint, wider stroke under a narrower one spreads each edge over more than 1.5 px.
    setInk((burst.rgba & 0xffffff00) | (burst.rgba & 0xff) / 3);
    stroke(burst.width + 1);
    setInk(burst.rgba);
    stroke(burst.width - 0.5);
  }
  return *this;
}

Picture& Picture::line(double x0, double y0, double x1, double y1, double width, uint32_t rgba) {
  setInk(rgba);
  cairo_set_line_width(cairo_, width);
  cairo_move_to(cairo_, x0, y0);
  cairo_line_to(cairo_, x1, y1);
  cairo_stroke(cairo_);
  return *this;
}

Picture& Picture::rectangle(double x, double y, double width, double height, uint32_t rgba) {
  setInk(rgba);
  cairo_rectangle(cairo_, x, y, width, height);
  cairo_fill(cairo_);
  return *this;
}

Picture& Picture::filledShapes(int count, bool antialiased) {
  for (int shape = 0; shape < count; ++shape) {
    setInk(anyColour(), antialiased);
    const double radius = uniform(0.1, 0.25) * std::min(width_, height_);
    const double x = uniform(0.1, 0.9) * width_;
    cairo_translate(cairo_, x, uniform(0.1, 0.9) * height_);
    cairo_rotate(cairo_, uniform(0, kTurn));
    if (shape % 3 == 0) cairo_rectangle(cairo_, -radius, -0.7 * radius, 2 * radius, 1.4 * radius);
    if (shape % 3 == 1) cairo_arc(cairo_, 0, 0, radius, 0, kTurn);
    if (shape % 3 == 2) {
      cairo_move_to(cairo_, 0, -radius);
      cairo_line_to(cairo_, radius, radius);
      cairo_line_to(cairo_, -radius, radius);
    }
    cairo_fill(cairo_);
    cairo_identity_matrix(cairo_);
  }
  return *this;
}

Picture& Picture::gradient(int stops, bool radial) {
  const double angle = uniform(0, kTurn);
  const double x = width_ / 2.0, y = height_ / 2.0, dx = x * std::cos(angle), dy = y * std::sin(angle);
  cairo_pattern_t* pattern = radial ? cairo_pattern_create_radial(x, y, 0, x, y, std::max(x, y))
                                    : cairo_pattern_create_linear(x - dx, y - dy, x + dx, y + dy);
  for (int stop = 0; stop < stops; ++stop) {
    const uint32_t rgba = anyColour();
    cairo_pattern_add_color_stop_rgb(pattern, stop / (stops - 1.0), channelOf(rgba, 0), channelOf(rgba, 1),
                                     channelOf(rgba, 2));
  }
  cairo_set_source(cairo_, pattern);
  cairo_paint(cairo_);
  cairo_pattern_destroy(pattern);
  return *this;
}

Picture& Picture::text(const char* family, double size, uint32_t rgba) {
  // LeakSanitizer cannot follow Fontconfig's pointers, so its caches have to be gone by the end.
  [[maybe_unused]] static const int registered = std::atexit([] {
    cairo_debug_reset_static_data();
    FcFini();
  });
  const std::string prose =
      "The lighthouse keeper filled in his log at 11:47, while a small fishing fleet idled off the point. "
      "WIND NORTH-EAST, VISIBILITY FAIR. Little else will happen until the supply boat calls (in July). ";
  setInk(rgba);
  cairo_select_font_face(cairo_, family, CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_NORMAL);
  cairo_set_font_size(cairo_, size);
  for (int row = 0; (1.25 * row + 1) * size < height_; ++row) {
    std::string words = prose.substr(random_() % prose.size());
    while (static_cast<double>(words.size()) * size < 3 * width_) words += prose;
    cairo_move_to(cairo_, 3, (1.25 * row + 1) * size);
    cairo_show_text(cairo_, words.c_str());
  }
  return *this;
}

Picture& Picture::noise(int amplitude, bool grey, int grain) {
  cairo_surface_flush(surface_);
  std::vector<uint32_t> draws(width_ / grain + 1);
  for (int y = 0; y < height_; ++y) {
    if (y % grain == 0) std::ranges::generate(draws, std::ref(random_));
    uint32_t* row = surfaceRow(surface_, y);
    for (int x = 0; x < width_; ++x) {
      uint32_t pixel = 0xff000000;
      for (int shift = 0; shift < 24; shift += 8) {
        const int draw = static_cast<int>(draws[x / grain] >> (grey ? 0 : shift) & 0xff);
        const int level =
            static_cast<int>(row[x] >> shift & 0xff) + draw * (2 * amplitude + 1) / 256 - amplitude;
        pixel |= std::clamp(level, 0, 255) << shift;
      }
      row[x] = pixel;
    }
  }
  cairo_surface_mark_dirty(surface_);
  return *this;
}

Picture& Picture::tangle(int lines) {
  for (int index = 0; index < lines; ++index) {
    const double x = uniform(0, width_), y = uniform(0, height_);
    const double angle = uniform(0, kTurn), length = uniform(20, 200), width = uniform(1, 2.5);
    line(x, y, x + length * std::cos(angle), y + length * std::sin(angle), width, anyColour() & 0xffffff78);
    if (index % 2 == 1) continue;
    setInk(anyColour());
    cairo_arc(cairo_, x, y, uniform(2, 8), 0, kTurn);
    cairo_fill(cairo_);
  }
  return *this;
}

Frame Picture::frame() const {
  cairo_surface_flush(surface_);
  Frame frame = Frame::allocate(width_, height_);
  for (int y = 0; y < height_; ++y) {
    const uint32_t* from = surfaceRow(surface_, y);
    uint8_t* to = frame.row(y);
    for (int x = 0; x < width_; ++x, to += 4) {
      const uint32_t alpha = from[x] >> 24;
      for (int c = 0; c < 3; ++c) {
        const uint32_t level = from[x] >> (16 - 8 * c) & 0xff;
        to[c] = alpha == 255 || alpha == 0 ? level : (level * 255 + alpha / 2) / alpha;
      }
      to[3] = alpha;
    }
  }
  return frame;
}

}  // namespace karat::test
