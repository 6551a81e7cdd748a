#include "kernel/outline/rasterise.h"

#include "kernel/base/growing.h"
#include "kernel/base/scratch.h"
#include "kernel/outline/coverage_grid.h"
#include "kernel/outline/curves.h"

namespace karat {
namespace {

constexpr size_t kEdgesBetweenChecks = 4096;

// Adding this rounds to a whole number, which then stands in the sum's low bits.
constexpr double kRounder = 0x1.8p52;

using Words = int32_t __attribute__((vector_size(16)));

int32_t toSubpixels(double pixels) {
  return static_cast<int32_t>(std::bit_cast<int64_t>(pixels * kSubpixels + kRounder));
}

// In words 0 and 2.
Words subpixelsOf(Point point) { return std::bit_cast<Words>(pairOf(point) * kSubpixels + kRounder); }

Point withinReach(Point p) {
  return {std::clamp(p.x, -kEdgeReach, kEdgeReach), std::clamp(p.y, -kEdgeReach, kEdgeReach)};
}

// The first pixel whose centre is at or after a coordinate.
int32_t pixelFrom(int32_t subpixels) { return (subpixels + kSubpixels / 2 - 1) >> kSubpixelShift; }

// From both ends at once, which halves the chain of comparisons.
Box boundsOf(std::span<const Point> points) {
  const auto least = [](Pair a, Pair b) { return a < b ? a : b; };
  const auto greatest = [](Pair a, Pair b) { return a > b ? a : b; };
  auto low = pairOf(Box().low);
  auto high = pairOf(Box().high);
  for (size_t i = 0; 2 * i < points.size(); ++i) {
    const auto front = pairOf(points[i]);
    const auto back = pairOf(points[points.size() - 1 - i]);
    low = least(least(front, back), low);
    high = greatest(greatest(front, back), high);
  }
  return {{low[0], low[1]}, {high[0], high[1]}};
}

class Rasteriser {
 public:
  void draw(const Polylines& loops, FillRule rule, bool hardEdges, const Brush& brush, ShapeSink& sink,
            const Cancellation& cancellation) {
    const PixelRect window = collectEdges(loops, sink.clip(), cancellation);
    if (window.empty()) return;
    checkLength(window);

    // A vast shape is drawn in bands. The edges that cross the current one are kept in [first, last).
    const int bandHeight = CoverageGrid::kMostTiles / (window.width() / kTileSide) * kTileSide;
    const bool banded = window.height() > bandHeight;
    const auto topOf = [](const Edge& edge) { return std::min(edge.y0, edge.y1); };
    edges_.makeRoom(CoverageGrid::kEdgesReadAhead);
    const std::span<Edge> edges = edges_.values();
    if (banded) std::ranges::sort(edges, {}, topOf);
    auto first = edges.begin();
    auto last = banded ? first : edges.end();
    for (int top = window.top; top < window.bottom; top += bandHeight) {
      const PixelRect band{window.left, top, window.right, std::min(top + bandHeight, window.bottom)};
      if (banded) {
        while (last != edges.end() && topOf(*last) < band.bottom * kSubpixels) ++last;
        first = std::partition(first, last,
                               [&](const Edge& e) { return std::max(e.y0, e.y1) < top * kSubpixels; });
      }
      grid_.start(band);
      for (std::span<const Edge> rest(first, last); !rest.empty();) {
        const std::span<const Edge> some = rest.first(std::min(rest.size(), kEdgesBetweenChecks));
        if (hardEdges) {
          for (const Edge& edge : some) addStairs(edge, band);
          flushStairs();
        } else {
          grid_.add(some);
        }
        rest = rest.subspan(some.size());
        if (banded || !rest.empty()) cancellation.throwIfFired();
      }
      grid_.sweep(rule, brush, sink);
    }
    edges_.clear();
  }

 private:
  // Returns the tiles of the clip that the loops may cover.
  PixelRect collectEdges(const Polylines& loops, const PixelRect& clip, const Cancellation& cancellation) {
    const Box bounds = boundsOf(loops.points);
    if (clip.empty() || bounds.misses(boxOf(clip))) return {};
    const Point low = withinReach(bounds.low);
    const Point high = withinReach(bounds.high);
    const PixelRect pixels = intersect(
        clip, {toSubpixels(low.x) >> kSubpixelShift, toSubpixels(low.y) >> kSubpixelShift,
               (toSubpixels(high.x) >> kSubpixelShift) + 1, (toSubpixels(high.y) >> kSubpixelShift) + 1});
    if (pixels.empty()) return {};
    constexpr int kRest = kTileSide - 1;
    const PixelRect window{pixels.left & ~kRest, pixels.top & ~kRest, (pixels.right + kRest) & ~kRest,
                           (pixels.bottom + kRest) & ~kRest};

    edges_.clear();
    stairs_.clear();
    const Box box = boxOf(window);
    // Most shapes lie so near the window that culling their edges would cost more than it saves.
    const double excess = bounds.longerSide() - std::min(window.width(), window.height());
    const bool near = bounds.longerSide() <= kLongestEdge && (excess <= 256 || box.contains(bounds));
    size_t lines = 0;
    for (size_t i = 0; i < loops.size(); ++i) {
      const std::span<const Point> loop = loops[i];
      if (near) {
        addLoop(loop);
        continue;
      }
      Point from = loop.back();
      for (const Point to : loop) {
        addLine({{std::exchange(from, to), to}}, box.grown({1, 1}));
        if (++lines % kEdgesBetweenChecks == 0) cancellation.throwIfFired();
      }
    }
    return window;
  }

  void addLoop(std::span<const Point> loop) {
    Edge* edge = edges_.makeRoom(loop.size());
    edges_.advance(loop.size());
    Words from = subpixelsOf(loop.back());
    for (const Point& point : loop) {
      const Words to = subpixelsOf(point);
      const Words ends = __builtin_shufflevector(std::exchange(from, to), to, 0, 2, 4, 6);
      std::memcpy(edge++, &ends, sizeof ends);
    }
  }

  // A long line is halved rather than cut: that keeps its precision where it nears the
  // canvas, and does not depend on the clip. Of a line to the left of the window only the height matters.
  void addLine(const LineSegment& line, const Box& window) {
    Box box;
    for (const Point point : line.p) box.include(point);
    if (box.high.y < window.low.y || box.low.y > window.high.y || box.low.x > window.high.x) return;
    if (box.high.x >= window.low.x && box.longerSide() > kLongestEdge) {
      const auto [first, second] = line.halves();
      addLine(first, window);
      addLine(second, window);
      return;
    }
    const Point from = withinReach(line.p[0]);
    const Point to = withinReach(line.p[1]);
    edges_.add({toSubpixels(from.x), toSubpixels(from.y), toSubpixels(to.x), toSubpixels(to.y)});
    if (edges_.size() > kMostVertices) checkVertexCount(edges_.size());
  }

  void checkLength(const PixelRect& window) const {
    if (static_cast<int64_t>(edges_.size()) * (window.width() + window.height()) <= kMostEdgeLength) return;
    const auto within = [](int32_t a, int32_t b, int32_t low, int32_t high) {
      return std::abs(std::clamp(a >> kSubpixelShift, low, high) -
                      std::clamp(b >> kSubpixelShift, low, high));
    };
    int64_t length = 0;
    for (const Edge& edge : edges_.values()) {
      length += within(edge.x0, edge.x1, window.left, window.right) +
                within(edge.y0, edge.y1, window.top, window.bottom);
    }
    if (length > kMostEdgeLength) {
      fail(ErrorCode::OverLimit, ": has {} px of edges in view, over the limit of {}", length,
           kMostEdgeLength);
    }
  }

  // A hard edge is a staircase along the borders of pixels. It is worked out from its upper end in exact
  // arithmetic, so two shapes that share an edge share every step.
  void addStairs(Edge edge, const PixelRect& band) {
    const bool upward = edge.y1 < edge.y0;
    if (upward) edge = {edge.x1, edge.y1, edge.x0, edge.y0};
    const int32_t endRow = std::min(pixelFrom(edge.y1), band.bottom);
    int32_t row = std::max(pixelFrom(edge.y0), std::min(band.top, endRow));
    int32_t x = pixelFrom(edge.x0);
    int32_t y = row;
    const auto stepTo = [&](int32_t toX, int32_t toY) {
      if (toX == x && toY == y) return;
      const Edge step{x * kSubpixels, y * kSubpixels, toX * kSubpixels, toY * kSubpixels};
      stairs_.add(upward ? Edge{step.x1, step.y1, step.x0, step.y0} : step);
      x = toX;
      y = toY;
    };

    const int64_t rise = edge.y1 - edge.y0;
    for (; row < endRow; ++row) {
      const int64_t across = (edge.x0 - kSubpixels / 2) * rise +
                             int64_t{edge.x1 - edge.x0} * (row * kSubpixels + kSubpixels / 2 - edge.y0);
      const int64_t pixel = rise * kSubpixels;
      const auto column = static_cast<int32_t>(across / pixel + (across % pixel > 0 ? 1 : 0));
      if (column == x) continue;
      stepTo(x, row);
      stepTo(column, row);
    }
    stepTo(x, row);
    stepTo(pixelFrom(edge.x1), row);
    if (stairs_.size() > kEdgesBetweenChecks) flushStairs();
  }

  void flushStairs() {
    stairs_.makeRoom(CoverageGrid::kEdgesReadAhead);
    grid_.add(stairs_.values());
    stairs_.clear();
  }

  Growing<Edge> edges_;
  Growing<Edge> stairs_;
  CoverageGrid grid_;
};

// Pixels [begin, end) along one axis, each covered by the same share.
struct Stretch {
  int32_t begin;
  int32_t end;
  int32_t subpixels;
};

// The partly covered first pixel, the whole ones and the partly covered last; any may be empty.
std::array<Stretch, 3> stretchesOf(int32_t low, int32_t high) {
  const int32_t begin = (low + kSubpixels - 1) >> kSubpixelShift;
  const int32_t end = std::max(begin, high >> kSubpixelShift);
  return {{{begin - 1, begin, std::min(high, begin * kSubpixels) - low},
           {begin, end, kSubpixels},
           {end, end + 1, high - end * kSubpixels}}};
}

}  // namespace

void rasterise(const Polylines& loops, FillRule rule, bool hardEdges, const Brush& brush, ShapeSink& sink,
               const Cancellation& cancellation) {
  thread_local Scratch<Rasteriser> rasteriser;
  rasteriser->draw(loops, rule, hardEdges, brush, sink, cancellation);
}

bool rasteriseRect(const Box& rect, bool hardEdges, const Brush& brush, ShapeSink& sink) {
  const Point low = withinReach(rect.low);
  const Point high = withinReach(rect.high);
  const Edge diagonal{toSubpixels(low.x), toSubpixels(low.y), toSubpixels(high.x), toSubpixels(high.y)};
  if (hardEdges || (diagonal.x0 | diagonal.y0 | diagonal.x1 | diagonal.y1) % kSubpixels == 0) {
    sink.addSolid(brush, {pixelFrom(diagonal.x0), pixelFrom(diagonal.y0), pixelFrom(diagonal.x1),
                          pixelFrom(diagonal.y1)});
    return true;
  }
  // Nine plain rectangles cost less than the tiles along a long border, and more than a few tiles.
  if ((high.x - low.x) + (high.y - low.y) < 8 * kTileSide) return false;
  for (const Stretch& rows : stretchesOf(diagonal.y0, diagonal.y1)) {
    for (const Stretch& columns : stretchesOf(diagonal.x0, diagonal.x1)) {
      if (rows.subpixels <= 0 || columns.subpixels <= 0) continue;
      Brush thinned = brush;
      thinned.alpha *= static_cast<float>(rows.subpixels * columns.subpixels) / (kSubpixels * kSubpixels);
      sink.addSolid(thinned, {columns.begin, rows.begin, columns.end, rows.end});
    }
  }
  return true;
}

}  // namespace karat
