#include "tests/kernel/scene/reference.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <functional>
#include <numbers>

#include "kernel/scene/colour.h"
#include "kernel/scene/glow_rungs.h"

namespace karat::test {
namespace {

using Vector = std::complex<double>;
using Tone = std::array<double, 4>;  // straight; 0 to 255, and alpha 0 to 1
using Distance = std::function<double(Vector)>;

double norm(Vector v) { return std::sqrt(v.real() * v.real() + v.imag() * v.imag()); }
double dot(Vector a, Vector b) { return a.real() * b.real() + a.imag() * b.imag(); }
double cross(Vector a, Vector b) { return a.real() * b.imag() - a.imag() * b.real(); }

double toSegment(Vector p, Vector a, Vector b) {
  const double along = a == b ? 0 : std::clamp(dot(p - a, b - a) / dot(b - a, b - a), 0.0, 1.0);
  return norm(p - a - (b - a) * along);
}

// Convex, with its corners clockwise on the screen.
Distance polygon(std::vector<Vector> corners) {
  return [corners = std::move(corners)](Vector p) {
    double nearest = INFINITY;
    bool inside = true;
    for (size_t i = 0; i < corners.size(); ++i) {
      const Vector a = corners[i];
      const Vector b = corners[(i + 1) % corners.size()];
      nearest = std::min(nearest, toSegment(p, a, b));
      inside = inside && cross(b - a, p - a) > 0;
    }
    return inside ? -nearest : nearest;
  };
}

Distance rectangle(Vector centre, Vector halfLength, Vector halfHeight) {
  return polygon({centre - halfLength - halfHeight, centre + halfLength - halfHeight,
                  centre + halfLength + halfHeight, centre - halfLength + halfHeight});
}

double strokeArea(double length, double halfWidth) {
  return 2 * halfWidth * length + std::numbers::pi * halfWidth * halfWidth;
}

Tone unpack(uint32_t rgba) {
  return {1.0 * (rgba >> 24), 1.0 * (rgba >> 16 & 255), 1.0 * (rgba >> 8 & 255), (rgba & 255) / 255.0};
}

template <typename Column>
double valueOf(const Column& column, int instance, double fallback) {
  return column.empty() ? fallback : column[column.size() == 1 ? 0 : instance];
}

template <typename Batch>
Tone colourOf(const Batch& batch, int instance) {
  if (batch.color().empty()) return unpack(batch.rgba(batch.rgba_size() == 1 ? 0 : instance));
  return unpack(parseCssColour(batch.color(batch.color_size() == 1 ? 0 : instance)).value());
}

struct ReferenceCanvas {
  double scale;
  uint32_t width;
  double hardEdgeMargin;
  std::vector<ReferencePixel> pixels;
  std::vector<v1::Rect> clips;

  Vector pointOf(const google::protobuf::RepeatedField<double>& numbers, int index) const {
    return Vector(numbers[2 * index], numbers[2 * index + 1]) * scale;
  }

  bool clippedAway(Vector p) const {
    return std::ranges::any_of(clips, [&](const v1::Rect& clip) {
      return p.real() < clip.x() * scale || p.real() >= (clip.x() + clip.width()) * scale ||
             p.imag() < clip.y() * scale || p.imag() >= (clip.y() + clip.height()) * scale;
    });
  }

  void paint(const Distance& distance, double aa, Tone colour, double areaRatio) {
    for (size_t i = 0; i < pixels.size(); ++i) {
      const size_t row = i / width;
      const Vector p(i % width + 0.5, row + 0.5);
      if (clippedAway(p)) continue;
      const double d = distance(p);
      if (aa == 0 && std::abs(d) < hardEdgeMargin) pixels[i].nearHardEdge = true;
      const double t = aa == 0 ? (d < 0 ? 0 : 1) : std::clamp((d + aa) / (2 * aa), 0.0, 1.0);
      const double alpha = (1 - t * t * (3 - 2 * t)) * colour[3] * areaRatio;
      for (int c = 0; c < 4; ++c) {
        pixels[i].premultiplied[c] =
            (c < 3 ? colour[c] : 255) * alpha + pixels[i].premultiplied[c] * (1 - alpha);
      }
    }
  }

  void stroke(const std::vector<Vector>& path, double halfWidth, double aa, Tone colour) {
    if (halfWidth == 0) return;
    double length = 0;
    for (size_t i = 1; i < path.size(); ++i) length += norm(path[i] - path[i - 1]);
    const double widened = std::max(halfWidth, aa);
    const auto distance = [&](Vector p) {
      double nearest = norm(p - path[0]);
      for (size_t i = 1; i < path.size(); ++i)
        nearest = std::min(nearest, toSegment(p, path[i - 1], path[i]));
      return nearest - widened;
    };
    paint(distance, aa, colour, strokeArea(length, halfWidth) / strokeArea(length, widened));
  }

  void draw(const v1::Lines& lines) {
    for (int i = 0; i < lines.points_size() / 4; ++i) {
      const Vector a = pointOf(lines.points(), 2 * i);
      const Vector b = pointOf(lines.points(), 2 * i + 1);
      const double half = valueOf(lines.width(), i, 1) * scale / 2;
      const double aa = valueOf(lines.aa(), i, 0.75);
      if (lines.cap() == v1::Lines::ROUND) {
        stroke({a, b}, half, aa, colourOf(lines, i));
      } else if (half > 0 && a != b) {
        const double halfLength = norm(b - a) / 2;
        const Vector direction = (b - a) / norm(b - a);
        const Vector wide(std::max(halfLength, aa), std::max(half, aa));
        paint(rectangle((a + b) / 2.0, direction * wide.real(), direction * Vector(0, wide.imag())), aa,
              colourOf(lines, i), halfLength * half / (wide.real() * wide.imag()));
      }
    }
  }

  void ring(Vector centre, double radius, double inner, double aa, Tone colour) {
    const double growth = std::max(aa - (radius - inner) / 2, 0.0);
    const double outer = radius + growth;
    const double hole = std::max(inner - growth, 0.0);
    const auto distance = [&](Vector p) {
      return std::max(norm(p - centre) - outer, hole > 0 ? hole - norm(p - centre) : -INFINITY);
    };
    if (inner < radius)
      paint(distance, aa, colour, (radius * radius - inner * inner) / (outer * outer - hole * hole));
  }

  void draw(const v1::Quads& quads) {
    for (int i = 0; i < quads.centers_size() / 2; ++i) {
      const Vector c = pointOf(quads.centers(), i);
      const double radius = valueOf(quads.radius(), i, 0) * scale;
      const double inner = valueOf(quads.inner(), i, 0) * scale;
      const double aa = valueOf(quads.aa(), i, 0.75);
      if (radius == 0) continue;
      if (quads.shape() == v1::Quads::RING && inner > 0) {
        ring(c, radius, inner, aa, colourOf(quads, i));
        continue;
      }
      const double r = std::max(radius, aa);
      const double corner = std::min(inner / radius, 1.0) * r;
      Distance distance = [&](Vector p) { return norm(p - c) - r; };
      if (quads.shape() == v1::Quads::SQUARE && corner < r) {
        distance = [corner, core = rectangle(c, r - corner, {0, r - corner})](Vector p) {
          return core(p) - corner;
        };
      } else if (quads.shape() == v1::Quads::TRIANGLE) {
        distance = polygon({c + Vector(0, -r), c + Vector(r, r), c + Vector(-r, r)});
      } else if (quads.shape() == v1::Quads::DIAMOND) {
        distance = polygon({c + Vector(0, -r), c + r, c + Vector(0, r), c - r});
      }
      paint(distance, aa, colourOf(quads, i), radius * radius / (r * r));
    }
  }

  void draw(const v1::GlowStroke& glow) {
    std::vector<Vector> path(glow.points_size() / 2);
    for (size_t i = 0; i < path.size(); ++i) path[i] = pointOf(glow.points(), static_cast<int>(i));
    for (const Rung& rung : kRungs) {
      const bool core = &rung == &kRungs.back();
      const bool light = glow.ground() == v1::GlowStroke::LIGHT;
      Tone colour = unpack(parseCssColour(glow.color()).value());
      for (int c = 0; c < 3; ++c)
        colour[c] = light ? colour[c] * (core ? 0.4 : 0.7) : std::lerp(colour[c], 255.0, rung.white);
      colour[3] *= light ? std::min(2.2 * rung.alpha, 1.0) : rung.alpha;
      const double half = rung.widthMultiplier * glow.width() * scale / 2;
      core ? stroke(path, half, 0.75, colour) : stroke(path, half / 2, std::max(half / 2, 0.75), colour);
    }
  }
};

}  // namespace

std::vector<ReferencePixel> drawReference(const v1::Scene& scene, double scale, uint32_t width,
                                          uint32_t height, double hardEdgeMargin) {
  ReferenceCanvas canvas{scale, width, hardEdgeMargin, std::vector<ReferencePixel>(size_t{width} * height)};
  canvas.paint([](Vector) { return -INFINITY; }, 0, unpack(parseCssColour(scene.background()).value_or(0)),
               1);

  std::vector<v1::Layer> layers(scene.layers().begin(), scene.layers().end());
  std::ranges::stable_sort(layers, {}, &v1::Layer::z);
  for (const v1::Layer& layer : layers) {
    for (const v1::Item& item : layer.items()) {
      canvas.clips.clear();
      if (layer.has_clip()) canvas.clips.push_back(layer.clip());
      if (item.has_clip()) canvas.clips.push_back(item.clip());
      if (item.has_lines()) canvas.draw(item.lines());
      if (item.has_quads()) canvas.draw(item.quads());
      if (item.has_glow_stroke()) canvas.draw(item.glow_stroke());
    }
  }
  return canvas.pixels;
}

Disagreement compareWithReference(const Frame& frame, const std::vector<ReferencePixel>& reference) {
  Disagreement worst;
  for (uint32_t i = 0; i < reference.size(); ++i) {
    const uint8_t* pixel = &frame.pixels[size_t{4} * i];
    for (int c = 0; c < 4 && !reference[i].nearHardEdge; ++c) {
      const double drawn = c < 3 ? pixel[c] * pixel[3] / 255.0 : pixel[3];
      const auto levels =
          static_cast<int>(std::abs(std::lround(drawn) - std::lround(reference[i].premultiplied[c])));
      if (levels > worst.levels) worst = {levels, i % frame.width, i / frame.width};
    }
  }
  return worst;
}

}  // namespace karat::test
