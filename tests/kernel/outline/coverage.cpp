#include "tests/kernel/outline/coverage.h"

#include <numeric>

#include "kernel/outline/flatten.h"
#include "kernel/outline/path_data.h"

namespace karat::test {
namespace {

int levelIn(const uint8_t* tile, int x, int y) {
  Blocks masks[2];
  std::memcpy(masks, tile, sizeof masks);
  const Blocks block = Blocks{1} << (y % kTileSide / 4 * 8 + x % kTileSide / 4);
  if ((masks[0] & block) != 0) return 255;
  if ((masks[1] & block) == 0) return 0;
  return tile[sizeof masks + kBlockPixels * std::popcount(masks[1] & (block - 1)) + y % 4 * 4 + x % 4];
}

Coverage readBack(const PixelRect& clip, const std::function<void(ShapeSink&)>& draw) {
  SideStore store;
  ShapeSink sink(store);
  sink.clipTo(clip, {0, 0, 32'767, 32'767});
  draw(sink);

  Coverage coverage(clip);
  coverage.shapes = sink.shapes().size();
  for (const Shape& shape : sink.shapes()) {
    const bool solid = (shape.style & kKindMask) == kSolid;
    const uint8_t* tile = solid ? nullptr : store.at(std::bit_cast<uint32_t>(shape.reach) & 0x3fffffff);
    const PixelRect bounds = boundsOf(shape);
    for (int y = bounds.top; y < bounds.bottom; ++y) {
      for (int x = bounds.left; x < bounds.right; ++x) {
        coverage.at(x, y) += static_cast<int>(std::lround(shape.alpha * (solid ? 255 : levelIn(tile, x, y))));
      }
    }
  }
  return coverage;
}

// What lies where dot(point, normal) >= least.
std::vector<Point> cutPolygon(const std::vector<Point>& polygon, Point normal, double least) {
  std::vector<Point> kept;
  for (size_t i = 0; i < polygon.size(); ++i) {
    const Point from = polygon[i];
    const Point to = polygon[(i + 1) % polygon.size()];
    const double a = dot(from, normal) - least;
    const double b = dot(to, normal) - least;
    if (a >= 0) kept.push_back(from);
    if ((a >= 0) != (b >= 0)) kept.push_back(from + (to - from) * (a / (a - b)));
  }
  return kept;
}

}  // namespace

double Coverage::area() const { return std::accumulate(levels.begin(), levels.end(), 0.0) / 255; }

int Coverage::largestDifference(const Coverage& part) const {
  int largest = 0;
  for (int y = part.rect.top; y < part.rect.bottom; ++y) {
    for (int x = part.rect.left; x < part.rect.right; ++x) {
      largest = std::max(largest, std::abs(at(x, y) - part.at(x, y)));
    }
  }
  return largest;
}

Outline outlineOf(std::string_view pathData) {
  Outline outline;
  parsePathData(pathData, 1e100, outline);
  return outline;
}

Outline polygonOf(const std::vector<Point>& points) {
  Outline outline;
  outline.moveTo(points[0]);
  for (size_t i = 1; i < points.size(); ++i) outline.lineTo(points[i]);
  outline.close();
  return outline;
}

Outline randomOutline(Dice& dice, double low, double high) {
  // Whole numbers and block borders are where the special cases are.
  const double grid = dice.pick({1e-6, 1e-6, 0.5, 4.0, 32.0});
  const auto coordinate = [&] { return std::round(dice.between(low, high) / grid) * grid; };
  const auto point = [&] { return Point{coordinate(), coordinate()}; };
  Outline outline;
  for (uint32_t subpath = dice.below(2); subpath < 2; ++subpath) {
    outline.moveTo(point());
    for (uint32_t segment = dice.below(4); segment < 5; ++segment) {
      const std::array<Point, 3> p{point(), point(), point()};
      const uint32_t kind = dice.below(5);
      if (kind < 2) outline.lineTo(p[0]);
      if (kind == 2) outline.quadTo(p[0], p[1]);
      if (kind == 3) outline.cubicTo(p[0], p[1], p[2]);
      if (kind == 4) outline.arcTo(p[0] * 0.4, p[1].x, p[2].x > p[2].y, p[1].x > p[1].y, p[2]);
    }
    if (dice.oneIn(2)) outline.close();
  }
  return outline;
}

Coverage filled(const Outline& outline, const Drawing& drawing) {
  return readBack(drawing.clip, [&](ShapeSink& sink) {
    fillOutline(outline, drawing.transform, drawing.rule, drawing.hard, Brush::solid(255), sink, {});
  });
}

Coverage stroked(const Outline& outline, const StrokeStyle& style, const Drawing& drawing) {
  return readBack(drawing.clip, [&](ShapeSink& sink) {
    strokeOutline(outline, drawing.transform, style, drawing.hard, Brush::solid(255), sink, {});
  });
}

Coverage exactCoverage(const std::vector<Point>& polygon, const PixelRect& rect) {
  Coverage coverage(rect);
  for (int y = rect.top; y < rect.bottom; ++y) {
    const std::vector<Point> row = cutPolygon(cutPolygon(polygon, {0, 1}, y), {0, -1}, -y - 1);
    for (int x = rect.left; x < rect.right; ++x) {
      const std::vector<Point> part = cutPolygon(cutPolygon(row, {1, 0}, x), {-1, 0}, -x - 1);
      double twice = 0;
      for (size_t i = 2; i < part.size(); ++i) twice += cross(part[i - 1] - part[0], part[i] - part[0]);
      coverage.at(x, y) = static_cast<int>(std::lround(std::abs(twice) / 2 * 255));
    }
  }
  return coverage;
}

int pixelsAtOddsWithDistance(const Coverage& coverage, const Outline& outline, double radius,
                             const Affine& transform) {
  Polylines lines;
  flattenOutline(outline, {}, {{-1e9, -1e9}, {1e9, 1e9}}, lines, {});
  const Affine back = *transform.inverse();
  // Half a pixel's diagonal, and the error of flattening twice.
  const double margin = 0.71 * back.largestScale() + 0.15 * std::max(1.0, back.largestScale());
  int count = 0;
  for (int y = coverage.rect.top; y < coverage.rect.bottom; ++y) {
    for (int x = coverage.rect.left; x < coverage.rect.right; ++x) {
      const Point centre = back({x + 0.5, y + 0.5});
      double nearest = HUGE_VAL;
      for (size_t line = 0; line < lines.size(); ++line) {
        for (size_t i = 1; i < lines[line].size(); ++i) {
          const Point along = lines[line][i] - lines[line][i - 1];
          const Point offset = centre - lines[line][i - 1];
          const Point gap =
              offset - along * std::clamp(dot(offset, along) / (dot(along, along) + 1e-30), 0.0, 1.0);
          nearest = std::min(nearest, dot(gap, gap));
        }
      }
      const double outside = std::sqrt(nearest) - radius;
      count +=
          (outside < -margin && coverage.at(x, y) != 255) || (outside > margin && coverage.at(x, y) != 0);
    }
  }
  return count;
}

}  // namespace karat::test
